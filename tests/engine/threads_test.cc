// SPDX-License-Identifier: GPL-3.0-or-later

// Meant for ThreadSanitizer, which cannot see inside GNU Radio's scheduler.

#include "rig.h"

#include <gtest/gtest.h>

#include <atomic>
#include <numeric>
#include <thread>

namespace gr::cureduce::test {
namespace {

TEST(Threads, ControlAndQueriesLoseNoSample)
{
    options opts = summing(4096);
    opts.tail = "emit";
    fault_plan faults{200};
    rig bench(100, opts, late_executors(faults));
    shared_state& shared = bench.machine.shared();

    std::atomic<bool> done{false};
    std::atomic<std::uint64_t> arrived{0}, rounds{0};
    const auto repeating = [&](auto action) {
        return std::thread([&, action] {
            for (std::mt19937 random(7); !done; ++rounds) {
                action(random);
                std::this_thread::sleep_for(std::chrono::microseconds(50));
            }
        });
    };
    std::thread others[] = {
        repeating([&](auto&) { shared.request_reset(arrived); }),
        repeating([&](auto& random) { shared.request_window(arrived, 1 + random() % 30'000); }),
        repeating([&](auto&) {
            const statistics stats = shared.stats();
            EXPECT_LE(stats.gpu_batches, stats.batches);
            EXPECT_FALSE(shared.last(0).value().real() < 1);
            EXPECT_EQ(shared.error(), "");
            EXPECT_GE(shared.window(), 1U);
        })};

    for (std::uint64_t chunk = 0; chunk < 1000; ++chunk) {
        while (rounds < chunk)
            std::this_thread::yield();
        bench.feed(std::vector<std::int32_t>(777, 1));
        arrived = bench.arrived();
    }
    done = true;
    for (std::thread& other : others)
        other.join();
    while (!bench.feed({}, true).ended) {
    }

    EXPECT_EQ(std::accumulate(bench.results.begin(), bench.results.end(), 0L), 777'000);
    EXPECT_EQ(shared.stats().windows, bench.results.size());
}

} // namespace
} // namespace gr::cureduce::test

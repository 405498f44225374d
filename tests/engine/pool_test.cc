// SPDX-License-Identifier: GPL-3.0-or-later

// The CPU's pool of threads. ThreadSanitizer runs the Threads suite.

#include "kernels/cpu/threads.h"
#include "kernels/interruption.h"
#include "lib/catalog/arguments.h"
#include "lib/stream/thread_governor.h"
#include "thresholds.h"

#include <gnuradio/cureduce/arrays.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <fstream>
#include <mutex>
#include <random>
#include <set>
#include <thread>

namespace gr::cureduce::test {
namespace {

using kernels::cpu::share;
using kernels::cpu::thread_limit;
using kernels::cpu::usable_cores;

/// The threads that take part in a loop of 200 items, each of which must be taken once.
std::size_t threads_in_loop(double nanoseconds_each)
{
    std::mutex mutex;
    std::set<std::thread::id> threads;
    std::vector<int> visits(200);
    share(visits.size(), nanoseconds_each, [&](std::uint64_t item, std::uint64_t end) {
        for (; item < end; ++item) {
            ++visits.at(item);
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        const std::lock_guard<std::mutex> guard(mutex);
        threads.insert(std::this_thread::get_id());
    });
    EXPECT_EQ(visits, std::vector<int>(200, 1));
    return threads.size();
}

TEST(Threads, OnlyLongLoopsAreSharedAndOnlyUpToTheLimit)
{
    EXPECT_EQ(threads_in_loop(1e6), 1U);
    const std::uint32_t most = std::min(usable_cores(), 2U);
    const thread_limit limit(most);
    EXPECT_EQ(threads_in_loop(1400), 1U);
    EXPECT_EQ(threads_in_loop(1600), most);
    // The helpers are awake now.
    EXPECT_EQ(threads_in_loop(160), most);
    EXPECT_EQ(threads_in_loop(140), 1U);
}

TEST(Threads, AnInterruptionEndsEveryThreadsShare)
{
    const thread_limit limit(usable_cores());
    const std::function<void()> stop = [] { throw std::overflow_error("enough"); };
    const kernels::interruptible stoppable(stop);
    std::atomic<std::uint64_t> done{0};
    const auto slow = [&](std::uint64_t from, std::uint64_t to) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        done += to - from;
    };
    EXPECT_THROW(share(100'000, 1e6, slow), std::overflow_error);
    EXPECT_LT(done, 50'000U);
}

std::vector<std::vector<std::byte>> reduced_by(std::int64_t threads, const threshold_job& work)
{
    options opts;
    work.adjust(opts);
    opts.threads = threads;
    keywords given = keywords_of(opts, work.window);
    given["fft_size"] = std::int64_t(work.fft_size);
    const array_reduction reduction(work.name, given);
    const std::uint64_t items = work.samples / reduction.item_samples();

    std::minstd_rand random(1);
    std::vector<float> stream(work.samples + reduction.input_types().size());
    std::generate(stream.begin(), stream.end(), [&] { return float(random() % 1000) / 7; });
    std::vector<const void*> in(reduction.input_types().size());
    std::generate(in.begin(), in.end(), [next = stream.data()]() mutable { return next++; });
    std::vector<std::vector<std::byte>> ports;
    std::vector<void*> out;
    out.reserve(reduction.ports().size());
    for (const port_info& port : reduction.ports())
        out.push_back(
            ports.emplace_back(reduction.results_in(items) * port.vlen * size_of(port.type))
                .data());
    if (reduction.finds_boxes())
        EXPECT_GT(array_stream(reduction).push(in, items, out), 0U);
    else
        reduction.run(in, items, out);
    return ports;
}

TEST(Threads, SharedLoopsGiveTheBitsOfOneThread)
{
    for (const threshold_job& work : threshold_jobs())
        if (work.samples <= 2'000'000 && work.side.rfind("below", 0) != 0) {
            EXPECT_TRUE(reduced_by(0, work) == reduced_by(1, work)) << work.side;
        }
}

/// The quota in a made-up file system.
double quota_with(const std::map<std::string, std::string>& files)
{
    const std::filesystem::path root = testing::TempDir() + "quota" + std::to_string(getpid());
    for (const auto& [name, text] : files) {
        std::filesystem::create_directories((root / name).parent_path());
        std::ofstream(root / name) << text;
    }
    const double quota = kernels::cpu::quota_in_cores(root);
    std::filesystem::remove_all(root);
    return quota;
}

TEST(Quota, IsTheLeastOfAGroupAndThoseAboveIt)
{
    EXPECT_EQ(quota_with({}), HUGE_VAL);
    const std::string own = "proc/self/cgroup", groups = "sys/fs/cgroup/";
    EXPECT_EQ(quota_with({{own, "0::/\n"}, {groups + "cpu.max", "max 100000\n"}}), HUGE_VAL);
    EXPECT_EQ(quota_with({{own, "0::/\n"}, {groups + "cpu.max", "150000 100000\n"}}), 1.5);
    EXPECT_EQ(quota_with({{own, "0::/a/b:c\n"},
                          {groups + "a/cpu.max", "300000 100000\n"},
                          {groups + "a/b:c/cpu.max", "max 100000\n"},
                          {groups + "other/cpu.max", "1000 100000\n"}}),
              3);
}

TEST(Quota, IsFoundInVersionOneWhereAContainerSeesItsGroupAtTheTop)
{
    for (const auto& [quota, cores] : {std::pair{"-1\n", HUGE_VAL}, {"25000\n", 0.5}})
        EXPECT_EQ(quota_with({{"proc/self/cgroup", "5:memory:/x\n4:cpu,cpuacct:/docker/1f\n"},
                              {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", quota},
                              {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "50000\n"}}),
                  cores);
}

/// Runs a second of a stream that needs so many cores, and gives the threads that it ends with.
std::uint32_t threads_for(thread_governor& governor, stream_clock::time_point& now, double cores,
                          seconds between_deliveries = seconds(1e-3))
{
    const auto later = [](stream_clock::time_point from, seconds time) {
        return from + std::chrono::duration_cast<stream_clock::duration>(time);
    };
    for (const auto end = later(now, seconds(1)); now < end;) {
        const auto done = later(now, between_deliveries * cores / governor.threads());
        governor.worked(now, done);
        now = std::max(done, later(now, between_deliveries));
    }
    return governor.threads();
}

TEST(Governor, AStreamThatOneThreadKeepsUpWithGetsNoMore)
{
    for (const double delivery : {1e-4, 0.015, 0.1}) {
        thread_governor governor(16);
        stream_clock::time_point now;
        EXPECT_EQ(threads_for(governor, now, 0.6, seconds(delivery)), 1U) << delivery;
    }
}

TEST(Governor, ThreadsComeAndGoWithTheLoad)
{
    thread_governor governor(12);
    stream_clock::time_point now;
    EXPECT_EQ(threads_for(governor, now, 100), 12U);
    EXPECT_EQ(threads_for(governor, now, 2), 3U);
    EXPECT_EQ(threads_for(governor, now, 0.1), 1U);
}

} // namespace
} // namespace gr::cureduce::test

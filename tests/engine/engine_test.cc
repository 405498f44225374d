// SPDX-License-Identifier: GPL-3.0-or-later

#include "rig.h"

#include <gtest/gtest.h>

#include <set>

namespace gr::cureduce::test {
namespace {

struct scenario {
    std::uint64_t window;
    options opts;
    std::vector<std::int32_t> stream;
    std::set<std::uint64_t> resets;

    explicit scenario(std::mt19937& random) : opts(summing(64 << random() % 14))
    {
        opts.vlen = std::array{1, 1, 3, 40}[random() % 4];
        opts.per_bin = random() % 2;
        opts.cumulative = random() % 3 == 0;
        opts.tail = random() % 2 ? "emit" : "drop";
        opts.reset_tag = "retune";
        const std::size_t items = 120'000 / opts.vlen;
        window = 1 + random() % (items >> (1 + random() % 11) | 1);
        stream = noise(items * opts.vlen, random);
        for (auto count = random() % 5; count > 0; --count)
            resets.insert(random() % 2 ? random() % items : random() % items / window * window);
    }

    /// The results, item by item, and the count of dropped items.
    std::pair<std::vector<std::int64_t>, std::uint64_t> expected() const
    {
        const std::size_t bins = opts.per_bin ? opts.vlen : 1, items = stream.size() / opts.vlen;
        std::vector<std::int64_t> out, total(bins);
        std::uint64_t filled = 0, dropped = 0;
        for (std::size_t item = 0; item <= items; ++item) {
            if (item == items || resets.count(item)) {
                if (filled > 0 && opts.tail == "emit")
                    out.insert(out.end(), total.begin(), total.end());
                else
                    dropped += filled;
                total.assign(bins, 0);
                filled = 0;
            }
            for (std::int64_t i = 0; item < items && i < opts.vlen; ++i)
                total[i % bins] += stream[item * opts.vlen + i];
            if (item < items && ++filled == window) {
                out.insert(out.end(), total.begin(), total.end());
                filled = 0;
                if (!opts.cumulative)
                    total.assign(bins, 0);
            }
        }
        return {out, dropped};
    }

    void check(const rig& bench) const
    {
        const auto [results, dropped] = expected();
        EXPECT_EQ(bench.results, results);
        EXPECT_EQ(bench.machine.shared().stats().dropped_items, dropped);
        EXPECT_EQ(bench.machine.shared().stats().items, stream.size() / opts.vlen);
    }
};

TEST(Engine, GivesEveryWindowWhateverTheChunksAndRoom)
{
    for (unsigned seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const scenario given(random);
        fault_plan faults;
        rig bench(given.window, given.opts, seed % 3 ? late_executors(faults) : nullptr);
        bench.run(given.stream, random, reset_tags(given.resets));
        given.check(bench);
    }
}

TEST(Engine, TheCpuTakesOverAtAnyCallAndLosesNothing)
{
    for (unsigned seed = 0; seed < 12; ++seed) {
        for (int call = 0;; ++call) {
            SCOPED_TRACE(testing::Message() << "seed " << seed << ", call " << call);
            std::mt19937 random(seed);
            scenario given(random);
            given.opts.batch_bytes = 64 << 10;
            fault_plan faults{call};
            rig bench(given.window, given.opts, late_executors(faults));
            bench.run(given.stream, random, reset_tags(given.resets));
            given.check(bench);
            if (faults.calls <= call)
                break;
            EXPECT_EQ(bench.machine.shared().backend(), "cpu");
            EXPECT_EQ(bench.machine.shared().stats().fallbacks, 1U);
            EXPECT_EQ(bench.warnings.size(), 1U);
        }
    }
}

TEST(Engine, ThrowsInsteadWhereCudaWasDemanded)
{
    options opts = summing(0);
    opts.backend = "cuda";
    fault_plan faults{3};
    rig bench(2, opts, late_executors(faults));
    EXPECT_THROW(bench.feed({1, 2, 3, 4}), gpu_error);
    EXPECT_EQ(bench.machine.shared().stats().items, 0U);
}

TEST(Engine, ANewWindowStartsAtTheFirstBoundaryAfterTheRequest)
{
    rig bench(4, summing(0), nullptr);
    bench.machine.shared().request_window(5, 2);
    std::mt19937 random(1);
    bench.run(std::vector<std::int32_t>(13, 1), random);
    EXPECT_EQ(bench.results, (std::vector<std::int64_t>{4, 4, 2, 2}));
}

TEST(Engine, WaitingInputAlwaysHasADeadlineWithinMaxLatency)
{
    for (const double rate : {0.0, 1e4, 2e8}) {
        options opts = summing(0);
        opts.max_latency = 3;
        opts.sample_rate = rate;
        fault_plan faults;
        rig bench(2, opts, late_executors(faults));
        const progress made = bench.feed({1, 2});
        // With neither a result nor a time to look again, it would be left to the scheduler.
        EXPECT_TRUE(made.produced == 1 || made.sleep > seconds(0));
        EXPECT_LT(made.sleep, seconds(opts.max_latency));
    }
}

TEST(Engine, ARingIsRefusedByThePagesOfItsMachine)
{
    options opts;
    opts.vlen = 20'001;
    const arguments given(find_reduction("sum"), keywords_of(opts, 1));
    const recipe reduction = make_recipe(given);
    EXPECT_NO_THROW(stream_settings::check(reduction, given, 16 << 10));
    EXPECT_THROW(stream_settings::check(reduction, given, 64 << 10), std::invalid_argument);
}

TEST(Engine, StopCountsWhatWasReadButNotGiven)
{
    rig bench(2, summing(0), nullptr);
    bench.feed(std::vector<std::int32_t>(10, 1), false, 2);
    bench.machine.stop();
    const statistics stats = bench.machine.shared().stats();
    EXPECT_EQ(stats.windows, 2U);
    EXPECT_EQ(stats.dropped_items, 6U);
}

} // namespace
} // namespace gr::cureduce::test

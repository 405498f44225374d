// SPDX-License-Identifier: GPL-3.0-or-later

// Results that read earlier batches, whatever the chunks and wherever the GPU fails.

#include "rig.h"

#include <gtest/gtest.h>

#include <set>

namespace gr::cureduce::test {
namespace {

struct hopping {
    std::uint64_t window;
    options opts;
    std::vector<std::int32_t> stream;
    std::set<std::uint64_t> resets;

    explicit hopping(std::mt19937& random) : opts(summing(64 << random() % 14))
    {
        opts.vlen = std::array{1, 1, 3, 20}[random() % 4];
        opts.per_bin = random() % 2;
        opts.partial = random() % 2;
        opts.lag = random() % 3 ? 0 : 1 + random() % 300;
        opts.reset_tag = "retune";
        const std::size_t items = 60'000 / opts.vlen;
        const std::uint64_t pane = 1 + random() % (items >> (4 + random() % 12) | 1);
        window = pane * (1 + random() % (items / pane >> (1 + random() % 8) | 1));
        opts.hop = random() % 4 ? pane * (1 + random() % 3) : window + random() % 900;
        if (*opts.hop >= std::int64_t(window)) {
            opts.cumulative = random() % 3 == 0;
            opts.tail = random() % 2 ? "emit" : "drop";
        }
        stream = noise(items * opts.vlen, random);
        for (std::int32_t& x : stream)
            x /= 1024;
        for (auto count = random() % 4; count > 0; --count)
            resets.insert(random() % items);
    }

    /// The results, and the count of items that none reads.
    std::pair<std::vector<std::int64_t>, std::uint64_t> expected() const
    {
        const std::int64_t vlen = opts.vlen, bins = opts.per_bin ? vlen : 1, lag = opts.lag;
        const std::int64_t length = window, hop = *opts.hop, items = stream.size() / vlen;
        std::vector<std::int64_t> before(stream.size() + bins), out;
        for (std::size_t i = lag * vlen; i < stream.size(); ++i)
            before[i + bins] =
                before[i] + std::int64_t(stream[i]) * (lag ? stream[i - lag * vlen] : 1);

        std::set<std::uint64_t> stops = resets;
        stops.insert(items);
        std::int64_t origin = lag, read = 0, read_to = 0;
        for (const std::int64_t stop : stops) {
            std::vector<std::int64_t> total(bins);
            for (std::int64_t end = origin + (opts.partial ? hop : length);; end += hop) {
                const std::int64_t from = std::max(end - length, origin), to = std::min(end, stop);
                if (from >= to || (to < end && opts.tail == "drop"))
                    break;
                for (std::int64_t bin = 0; bin < bins; ++bin) {
                    total[bin] = total[bin] * opts.cumulative + before[to * vlen + bin] -
                                 before[from * vlen + bin];
                    out.push_back(total[bin]);
                }
                read += to - std::max(from - lag, read_to);
                read_to = to;
            }
            origin = stop + lag;
        }
        return {out, items - read};
    }

    void check(fault_plan* faults, std::mt19937& random) const
    {
        rig bench(window, opts, faults ? late_executors(*faults) : nullptr);
        bench.run(stream, random, reset_tags(resets));
        const auto [results, dropped] = expected();
        ASSERT_TRUE(bench.results == results);
        ASSERT_EQ(bench.machine.shared().stats().dropped_items, dropped);
    }
};

TEST(History, GivesEveryWindowWhateverTheChunksAndRoom)
{
    for (unsigned seed = 0; seed < 400; ++seed) {
        std::mt19937 random(seed);
        fault_plan faults;
        ASSERT_NO_FATAL_FAILURE(hopping(random).check(seed % 2 ? &faults : nullptr, random))
            << seed;
    }
}

TEST(History, TheCpuTakesOverSlidingWindowsAndLosesNothing)
{
    for (unsigned seed = 0; seed < 40; ++seed) {
        for (int call = 0;; call += 1 + call / 4) {
            std::mt19937 random(seed);
            hopping given(random);
            given.opts.batch_bytes = 32 << 10;
            fault_plan faults{call};
            ASSERT_NO_FATAL_FAILURE(given.check(&faults, random)) << seed << ", call " << call;
            if (faults.calls <= call)
                break;
        }
    }
}

/// The stand-in has the CPU's arithmetic, so not a bit may differ, whichever call fails.
void check_every_takeover(const std::string& name, std::uint64_t window, options opts,
                          std::int64_t fft_size = 0)
{
    opts.dtype = "f32";
    opts.max_latency = 0;
    opts.reset_tag = "retune";
    opts.tail = "emit";
    for (const bool cumulative : {false, true}) {
        opts.cumulative = cumulative;
        keywords given = keywords_of(opts, window);
        if (fft_size > 0)
            given["fft_size"] = fft_size;
        fault_plan none;
        const auto right = reduce_floats(name, given, late_executors(none), 42'000, 0);
        for (int call = 0; call < none.calls; ++call) {
            fault_plan faults{call};
            ASSERT_TRUE(reduce_floats(name, given, late_executors(faults), 42'000, call) == right)
                << name << " " << window << ", cumulative " << cumulative << ", call " << call;
        }
    }
}

TEST(History, TheCpuTakesOverAnOpenWindowOfMatches)
{
    options opts;
    opts.templates = template_list(2, tap_list(700, 1));
    (*opts.templates)[1][3] = {5, -9};
    for (const std::uint64_t window : {3, 9001})
        check_every_takeover("correlate", window, opts);
}

TEST(History, TheCpuTakesOverAnOpenMatrix)
{
    options opts;
    opts.inputs = 3;
    opts.interleaved = true;
    opts.batch_bytes = 4096;
    check_every_takeover("covariance", 7, opts);
    opts.inputs = 1;
    check_every_takeover("covariance", 20'001, opts);
}

TEST(History, TheCpuTakesOverCrossingsAndHistograms)
{
    options opts;
    opts.batch_bytes = 4096;
    check_every_takeover("zero_crossings", 7, opts);
    check_every_takeover("zero_crossings", 9001, opts);
    opts.low = -500, opts.high = 500;
    opts.vlen = 4;
    opts.bins = 10;
    check_every_takeover("histogram", 1100, opts);
}

TEST(History, TheCpuTakesOverAFilterBank)
{
    options opts;
    opts.overlap = 0.75;
    opts.taps_per_bin = 3;
    opts.batch_bytes = 4096;
    check_every_takeover("spectrum", 1501, opts, 32);
    opts.inputs = 2;
    opts.interleaved = true;
    check_every_takeover("cross_spectrum", 1501, opts, 16);
}

} // namespace
} // namespace gr::cureduce::test

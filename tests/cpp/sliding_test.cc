// SPDX-License-Identifier: GPL-3.0-or-later
// Windows that overlap or skip, against the exact oracle. The method changes at powers of two: with
// a thread's run, a block's chunk, and each level of chunks.
#include "trial.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace gr::cureduce::test {
namespace {

class Sliding : public block_test
{
protected:
    bool coin() { return d_random() % 2 == 0; }

    /// A hop that is prime to the window, so that a dozen results lie all over a few chunks.
    std::uint64_t odd_hop(std::uint64_t window)
    {
        std::uint64_t hop = 1 + d_random() % std::max<std::uint64_t>(window / 5, 1);
        while (std::gcd(window, hop) > 1) {
            --hop;
        }
        return hop;
    }
};

TEST_P(Sliding, EveryPositionOfShortWindows)
{
    for (const operation& op : operations()) {
        for (const std::uint64_t window : {2, 3, 5, 8, 9, 16, 31}) {
            ASSERT_TRUE(make_trial(op, hopping(window, 1, 300, 1, coin())).matches());
        }
        trial blocks = make_trial(op, hopping(15, 1, 4200), pattern::full_range);
        ASSERT_TRUE(blocks.matches(op.outs.front(), 0));
    }
}

TEST_P(Sliding, LengthsAcrossEveryChunkEdge)
{
    for (const operation& op : operations()) {
        for (std::uint64_t edge = 32; edge <= 8192; edge *= 2) {
            const std::uint64_t window = edge - 1 + d_random() % 3 + (coin() ? edge / 3 : 0);
            ASSERT_TRUE(make_trial(op, hopping(window, odd_hop(window), 12, 1, coin())).matches());
        }
    }
}

TEST_P(Sliding, BinsThroughSeveralLevels)
{
    for (const operation& op : operations()) {
        for (const auto& [window, vlen] : {std::pair{5, 67}, {40, 33}, {300, 9}, {1100, 2}}) {
            const shape size = hopping(window, odd_hop(window), 9, vlen, coin());
            ASSERT_TRUE(make_trial(op, size).matches());
        }
        ASSERT_TRUE(make_trial(op, {21, 30, 5, false, 2, coin()}).matches());
    }
}

TEST_P(Sliding, LittleOverlapAndGaps)
{
    for (const operation& op : operations()) {
        for (const std::uint64_t window : {2, 6, 100, 5000}) {
            for (const std::uint64_t hop : {window / 2, window + 1, 3 * window + 2}) {
                const shape size = hopping(window, hop, 4, coin() ? 1 : 3, coin());
                ASSERT_TRUE(make_trial(op, size).matches());
            }
        }
    }
}

TEST_P(Sliding, EveryKindOfData)
{
    for (const operation& op : operations()) {
        for (const pattern kind : all_patterns) {
            ASSERT_TRUE(make_trial(op, hopping(601, 97, 9), kind).matches(op.finest_out(), 0));
        }
    }
}

TEST_P(Sliding, NanLeavesWithItsLastWindow)
{
    for (const operation& op : operations()) {
        if (!is_float(op.dtype)) {
            continue;
        }
        trial spoiled = make_trial(op, hopping(21, 1, 400), pattern::full_range);
        spoiled.edit([&](std::vector<samples>& inputs) {
            for (const std::size_t at : {0, 100, 255, 256}) {
                inputs.back().units[at * inputs.back().parts()] = samples::not_a_number;
            }
        });
        ASSERT_TRUE(spoiled.matches());
    }
}

TEST_P(Sliding, ABlockInAFlowgraph)
{
    for (const operation& op : operations()) {
        for (const shape& size :
             {hopping(9, 1, 1500, 1, coin()), hopping(3001, 700, 9, 1, coin()),
              hopping(1024, 256, 9, 2, coin()), hopping(50, 77, 40, 1, coin())}) {
            ASSERT_TRUE(make_trial(op, size).matches_in_flowgraph());
        }
    }
}

/// A block sweeps shorter panes than 8 rows, or 256 on a GPU. A reducer sweeps once a row is in
/// more than four windows.
TEST_P(Sliding, EitherSideOfEachChangeOfRoute)
{
    const std::vector<operation> all = operations();
    for (const std::uint64_t hop : {7, 8, 255, 256}) {
        for (const std::uint64_t panes : {4, 5}) {
            trial data = make_trial(all[d_random() % all.size()], hopping(panes * hop, hop, 20));
            ASSERT_TRUE(data.matches());
            ASSERT_TRUE(data.matches_in_flowgraph());
        }
    }
}

std::vector<std::string> windowed_blocks()
{
    auto blocks = reducer_blocks();
    const auto has_no_hop = [](const std::string& name) {
        return !operations_of(name)[0].takes("hop");
    };
    blocks.erase(std::remove_if(blocks.begin(), blocks.end(), has_no_hop), blocks.end());
    return blocks;
}

INSTANTIATE_TEST_SUITE_P(Cpu, Sliding, on(backend::cpu, windowed_blocks()), block_name);
INSTANTIATE_TEST_SUITE_P(Gpu, Sliding, on(backend::gpu, windowed_blocks()), block_name);

class Lag : public block_test
{
};

TEST_P(Lag, WithEveryKindOfHop)
{
    for (const operation& op : operations()) {
        if (op.dtype_b != op.dtype) {
            continue;
        }
        for (shape size : {shape{48, 30}, hopping(48, 1, 600), hopping(1024, 512, 5, 2, true),
                           hopping(7, 2000, 3), shape{5, 9, 3, false}}) {
            size.lag = 1 + d_random() % 1500;
            ASSERT_TRUE(make_trial(op, size).matches());
            ASSERT_TRUE(make_trial(op, size).matches_in_flowgraph());
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Cpu, Lag, on(backend::cpu, {"dot_product"}), block_name);
INSTANTIATE_TEST_SUITE_P(Gpu, Lag, on(backend::gpu, {"dot_product"}), block_name);

/// Too many samples for the oracle. Small whole numbers have running totals that are exact.
class LongSlide : public testing::TestWithParam<backend>
{
    void SetUp() override { require(GetParam()); }
};

TEST_P(LongSlide, EveryPositionThroughEveryLevel)
{
    random_bits random(5);
    for (const auto& [window, vlen] :
         {std::pair{64, 1}, {4096, 1}, {8193, 1}, {300'001, 1}, {20'011, 33}}) {
        const std::size_t items = window + 9000;
        std::vector<float> x(items * vlen);
        std::vector<double> before(x.size() + vlen);
        for (std::size_t i = 0; i < x.size(); ++i) {
            x[i] = float(random() % 31) - 15;
            before[i + vlen] = before[i] + x[i];
        }
        raw_input raw{byte_vector(x.size() * sizeof(float)), sizeof(float)};
        std::memcpy(raw.bytes.data(), x.data(), raw.bytes.size());

        reduction_options opts;
        opts.hop = 1;
        opts.vlen = vlen;
        opts.partial = true;
        const auto sums = execute(GetParam(), reducer("sum", window, opts), {raw}, items)[0];
        const auto* got = reinterpret_cast<const float*>(sums.data());
        const std::size_t span = std::size_t(window) * vlen;
        for (std::size_t i = 0; i < x.size(); ++i) {
            const double expected = before[i + vlen] - (i >= span ? before[i + vlen - span] : 0);
            if (got[i] != expected) {
                FAIL() << "window " << window << ", value " << i << ": " << got[i];
            }
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Cpu, LongSlide, testing::Values(backend::cpu));
INSTANTIATE_TEST_SUITE_P(Gpu, LongSlide, testing::Values(backend::gpu));

} // namespace
} // namespace gr::cureduce::test

// SPDX-License-Identifier: GPL-3.0-or-later
// Every variant against the exact oracle. Kernel shapes change at powers of two: in the bytes of
// a window, and in its rows when each bin is reduced on its own.
#include "trial.h"

#include <algorithm>

namespace gr::cureduce::test {
namespace {

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t last_edge_bytes = 128 * kibibyte;
constexpr std::uint64_t last_edge_rows = 1024;

std::uint64_t samples_in(std::size_t bytes, const operation& op)
{
    return std::max<std::uint64_t>(1, bytes / size_of(op.dtype));
}

/// One shape in each range that a kernel is likely to treat differently.
std::vector<shape> typical_shapes(const operation& op)
{
    return {{2, 40},
            {samples_in(200, op) + 1, 9},
            {samples_in(3 * kibibyte, op), 3},
            {samples_in(36 * kibibyte, op) + 1, 2},
            {5, 3, 6},
            {300, 2, 5}};
}

class Property : public block_test
{
};

TEST_P(Property, LengthsAcrossEveryTileEdge)
{
    for (const operation& op : operations()) {
        for (std::uint64_t edge = 2; edge <= samples_in(last_edge_bytes, op); edge *= 2) {
            for (const std::uint64_t window : {edge - 1, edge, edge + 1}) {
                const std::uint64_t windows = window < 64 ? 37 : window < 4096 ? 5 : 2;
                ASSERT_TRUE(make_trial(op, {window, windows}).matches());
            }
        }
    }
}

TEST_P(Property, ABlockInAFlowgraph)
{
    for (const operation& op : operations()) {
        for (const shape size : {shape{5, 900}, shape{5003, 3}, shape{300, 3, 4}}) {
            ASSERT_TRUE(make_trial(op, size).matches_in_flowgraph());
        }
    }
}

/// Past 64 KiB a GPU copies its results back, and past 128 KiB they land in the downstream buffer.
TEST_P(Property, ABlockWithManyResultsInABatch)
{
    const std::vector<operation> all = operations();
    for (const std::uint64_t windows : {3000, 12'000, 40'000}) {
        const operation& op = all[d_random() % all.size()];
        trial data(where(), op, {2, windows}, pattern::full_range, d_random);
        ASSERT_TRUE(data.matches_in_flowgraph(8 * kibibyte * kibibyte));
    }
}

/// The CPU's 257th tile begins a second group, and past 2 MiB a reducer keeps its tiles long.
TEST_P(Property, WindowsOfHundredsOfTiles)
{
    const std::vector<operation> all = operations();
    const operation& op = all[d_random() % all.size()];
    ASSERT_TRUE(make_trial(op, {257 * 4096UL}, pattern::small).matches());
}

TEST_P(Property, LengthsBetweenEdges)
{
    for (const operation& op : operations()) {
        for (std::size_t bytes = 16; bytes <= 16 * kibibyte; bytes *= 4) {
            const std::uint64_t unit = samples_in(bytes, op);
            ASSERT_TRUE(make_trial(op, {3 * unit, 3}).matches());
            ASSERT_TRUE(make_trial(op, {unit + d_random() % (3 * unit), 3}).matches());
        }
    }
}

TEST_P(Property, WindowsOfManyTiles)
{
    for (const operation& op : operations()) {
        // Extreme constants overflow a narrow partial sum first.
        ASSERT_TRUE(
            make_trial(op, {samples_in(2 * last_edge_bytes, op)}, pattern::lowest).matches());
        ASSERT_TRUE(make_trial(op, {samples_in(3 * last_edge_bytes, op) + 3}, pattern::full_range)
                        .matches());
    }
}

TEST_P(Property, ThousandsOfTinyWindows)
{
    for (const operation& op : operations()) {
        ASSERT_TRUE(make_trial(op, {1 + d_random() % 4, 4099}).matches());
        ASSERT_TRUE(make_trial(op, {5 + d_random() % 28, 1031}).matches());
    }
}

TEST_P(Property, BinsAcrossEveryRowEdge)
{
    const std::array<std::int64_t, 10> vlens{2, 3, 4, 7, 16, 17, 48, 65, 256, 259};
    for (const operation& op : operations()) {
        for (std::uint64_t edge = 2; edge <= 2 * last_edge_rows; edge *= 2) {
            for (const std::uint64_t rows : {edge - 1, edge, edge + 1}) {
                // Fewer bins for more rows keeps the oracle quick.
                const std::int64_t vlen = vlens[d_random() % (rows < 100 ? vlens.size() : 6)];
                ASSERT_TRUE(make_trial(op, {rows, 2, vlen}).matches());
            }
        }
    }
}

TEST_P(Property, ManyBins)
{
    for (const operation& op : operations()) {
        ASSERT_TRUE(make_trial(op, {3, 1, 2048}).matches());
        ASSERT_TRUE(make_trial(op, {9, 2, 1031}).matches());
        ASSERT_TRUE(make_trial(op, {last_edge_rows / 4 + 3, 1, 144}).matches());
    }
}

TEST_P(Property, WholeItemsWithoutBins)
{
    for (const operation& op : operations()) {
        for (const shape size : {shape{1, 5, 2, false}, shape{7, 4, 9, false},
                                 shape{16, 3, 64, false}, shape{33, 2, 257, false}}) {
            ASSERT_TRUE(make_trial(op, size).matches());
        }
    }
}

TEST_P(Property, EveryKindOfData)
{
    for (const operation& op : operations()) {
        for (const pattern kind : all_patterns) {
            const bool only_differs_for_floats = kind == pattern::huge || kind == pattern::tiny;
            if (only_differs_for_floats && !is_float(op.dtype)) {
                continue;
            }
            for (const shape& size : typical_shapes(op)) {
                ASSERT_TRUE(make_trial(op, size, kind).matches(op.finest_out(), 0));
            }
        }
    }
}

TEST_P(Property, EveryOutputTypeAndScale)
{
    // Each variant takes a random sample of the scales, so that together they cover all.
    const auto skipped = [&](int scale) {
        const bool notable = std::abs(scale) == 63 || scale == 0 || scale == 1;
        return !notable && d_random() % 32 != 0;
    };
    for (const operation& op : operations()) {
        // Pairs and fours of small values give rounding ties, in means and in roots.
        std::array trials{make_trial(op, {2, 24}, pattern::small),
                          make_trial(op, {4, 12}, pattern::small),
                          make_trial(op, {7, 12}, pattern::full_range)};
        for (const sample_type out : op.outs) {
            for (int scale = -63; scale <= 63; ++scale) {
                for (trial& each : trials) {
                    if (!skipped(scale)) {
                        ASSERT_TRUE(each.matches(out, scale));
                    }
                }
            }
        }
    }
}

TEST_P(Property, NanSpoilsOnlyItsOwnResult)
{
    for (const operation& op : operations()) {
        if (!is_float(op.dtype)) {
            continue;
        }
        for (shape size : typical_shapes(op)) {
            size.windows = 6;
            trial spoiled = make_trial(op, size, pattern::full_range);
            spoiled.edit([&](std::vector<samples>& inputs) {
                const auto spoil = [&](samples& input, std::size_t window, std::size_t place) {
                    const std::size_t span = input.units.size() / size.windows;
                    input.units[window * span + std::min(place, span - 1)] = samples::not_a_number;
                };
                const std::size_t span = size.window * size.vlen;
                spoil(inputs.front(), 0, SIZE_MAX);
                spoil(inputs.back(), 2, 0);
                spoil(inputs.front(), 4, d_random() % span);
                spoil(inputs.back(), 4, d_random() % span);
            });
            for (const sample_type out : op.outs) {
                ASSERT_TRUE(spoiled.matches(out, 0));
            }
        }
    }
}

TEST_P(Property, AnInputOfZeros)
{
    for (const operation& op : operations()) {
        if (op.dtype == sample_type::cu8) {
            continue; // it has no zero
        }
        trial zeros = make_trial(op, {30, 3}, pattern::full_range);
        zeros.edit([](std::vector<samples>& inputs) {
            // The first input is zero in windows 0 and 1, and the last in windows 1 and 2.
            auto& first = inputs.front().units;
            auto& last = inputs.back().units;
            std::fill_n(first.begin(), first.size() / 3 * 2, 0);
            std::fill_n(last.rbegin(), last.size() / 3 * 2, 0);
        });
        ASSERT_TRUE(zeros.matches());
    }
}

TEST_P(Property, SameBitsAtEveryAlignment)
{
    for (const operation& op : operations()) {
        if (!is_float(op.dtype) && op.block != "relative_error" && !op.takes("order")) {
            continue; // integer arithmetic has no order to depend on
        }
        for (const shape& size : typical_shapes(op)) {
            const trial data = make_trial(op, size, pattern::full_range);
            const reducer reduction = data.make(op.finest_out());
            const auto aligned = execute(where(), reduction, data.inputs(), data.windows());
            for (std::size_t offset = 1; offset <= samples_in(16, op); ++offset) {
                const alignment offsets{{offset, d_random() % 2 == 0 ? offset : 0}, offset};
                ASSERT_TRUE(execute(where(), reduction, data.inputs(), data.windows(), offsets) ==
                            aligned)
                    << data.describe() << " offset=" << offset;
            }
        }
    }
}

TEST_P(Property, SameBitsForAWindowAloneAsAmongOthers)
{
    const auto last_of = [](const byte_vector& bytes, std::uint64_t windows) {
        return byte_vector(bytes.end() - bytes.size() / windows, bytes.end());
    };
    for (const operation& op : operations()) {
        std::vector<shape> sizes = typical_shapes(op);
        if (where() == backend::gpu) {
            sizes.push_back({32769, 33}); // alone, it is spread over the card
        }
        for (shape size : sizes) {
            if (op.block == "zero_crossings") {
                size.windows = 1; // any other also reads the sample before it
            }
            const trial data = make_trial(op, size, pattern::full_range);
            const reducer reduction = data.make(op.finest_out());
            auto expected = execute(where(), reduction, data.inputs(), data.windows());
            for (byte_vector& port : expected) {
                port = last_of(port, data.windows());
            }
            auto alone = data.inputs();
            for (raw_input& input : alone) {
                input.bytes = last_of(input.bytes, data.windows());
            }
            ASSERT_TRUE(execute(where(), reduction, alone, 1) == expected) << data.describe();
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Cpu, Property, on(backend::cpu), block_name);
INSTANTIATE_TEST_SUITE_P(Gpu, Property, on(backend::gpu), block_name);

class Histogram : public block_test
{
};

TEST_P(Histogram, AsManyBinsAsAThreadBlockCountsAndMore)
{
    for (const operation& op : operations()) {
        for (const auto& [bins, vlen] : {std::pair{8192, 1}, {8193, 1}, {4096, 2}, {4097, 2}}) {
            shape size{300, 2, vlen};
            size.bins = bins;
            ASSERT_TRUE(make_trial(op, size, pattern::small).matches());
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Cpu, Histogram, on(backend::cpu, {"histogram"}), block_name);
INSTANTIATE_TEST_SUITE_P(Gpu, Histogram, on(backend::gpu, {"histogram"}), block_name);

/// One launch of each kernel shape, for compute-sanitizer: --gtest_filter='Gpu/Light.*'
class Light : public block_test
{
};

TEST_P(Light, EveryKernelShape)
{
    for (const operation& op : operations()) {
        std::vector<shape> sizes{{3, 2, 5}, {20, 2, 16}, {130, 2, 7}, {last_edge_rows + 1, 1, 4}};
        // Whole and ragged windows take turns, and so do the operations.
        std::uint64_t ragged = d_random() % 2;
        for (std::size_t bytes = 16; bytes <= 2 * last_edge_bytes; bytes *= 2) {
            const std::uint64_t window = samples_in(bytes, op);
            ragged ^= 1U;
            sizes.push_back({window - (window > 1 ? ragged : 0), bytes < 8 * kibibyte ? 3U : 1U});
        }
        if (op.takes("hop")) {
            sizes.insert(sizes.end(), {hopping(3, 1, 9, 1, true), hopping(70, 3, 9, 5),
                                       hopping(9001, 1000, 3), hopping(5, 9, 4)});
        }
        for (const shape& size : sizes) {
            ASSERT_TRUE(make_trial(op, size, pattern::full_range).matches(op.finest_out(), 0));
        }
    }
}

/// mean runs sum's kernels, and stddev those of mean_stddev.
std::vector<std::string> blocks_with_their_own_kernels()
{
    auto blocks = reducer_blocks();
    const auto shares = [](const std::string& name) { return name == "mean" || name == "stddev"; };
    blocks.erase(std::remove_if(blocks.begin(), blocks.end(), shares), blocks.end());
    return blocks;
}

INSTANTIATE_TEST_SUITE_P(Cpu, Light, on(backend::cpu, blocks_with_their_own_kernels()), block_name);
INSTANTIATE_TEST_SUITE_P(Gpu, Light, on(backend::gpu, blocks_with_their_own_kernels()), block_name);

} // namespace
} // namespace gr::cureduce::test

// SPDX-License-Identifier: GPL-3.0-or-later

// A reduction that no catalog entry has, to show that the engine assumes nothing of the shapes.

#include "rig.h"

#include <gtest/gtest.h>

namespace gr::cureduce::test {
namespace {

constexpr std::uint32_t row = 6, bins = 2;

/// Adds its inputs, and folds each row into two bins: the even samples and the odd.
stage folding(const stage_context& context)
{
    return {[folded = std::vector<std::int32_t>(context.longest_tile * bins)](pass& tiles) mutable {
                std::fill(folded.begin(), folded.end(), 0);
                for (const std::byte* input : tiles.inputs)
                    for (std::uint64_t i = 0; i < tiles.job.tiles.rows() * row; ++i)
                        folded.at(i / row * bins + i % bins) +=
                            reinterpret_cast<const std::int16_t*>(input)[i];
                tiles.inputs = {reinterpret_cast<const std::byte*>(folded.data())};
            },
            context.longest_tile};
}

TEST(Pipeline, TakesThreeInputsAndRowsLongerThanItsBins)
{
    constexpr std::size_t samples = 600'000;
    std::mt19937 random(1);
    std::vector<std::vector<std::int16_t>> inputs(3, std::vector<std::int16_t>(samples));
    for (auto& input : inputs)
        for (std::int16_t& x : input)
            x = std::int16_t(random());

    for (const std::uint64_t window : {1, 7, 20'001}) {
        options opts = summing(0);
        opts.vlen = bins;
        const arguments given(find_reduction("sum"), keywords_of(opts, window));
        recipe folded = make_recipe(given);
        folded.input_types.assign(inputs.size(), sample_type::s16);
        folded.item_samples = 1;
        folded.row_samples = row;
        folded.stages = {folding};

        std::vector<std::int64_t> expected(samples / row / window * bins), got(expected.size());
        for (const auto& input : inputs)
            for (std::size_t i = 0; i < expected.size() / bins * window * row; ++i)
                expected[i / row / window * bins + i % bins] += input[i];

        fault_plan faults{9};
        engine machine(folded, given, late_executors(faults), [](const std::string&) {});
        machine.start(std::vector<ring>(inputs.size(), {nullptr, 1 << 20, true, nullptr}), 0);
        input_view view;
        std::vector<tag_t> tags;
        for (progress made; !made.ended; view.start += made.consumed) {
            view.data.clear();
            for (const auto& input : inputs)
                view.data.push_back(reinterpret_cast<const std::byte*>(input.data() + view.start));
            view.end = std::min(view.end + random() % 50'000, samples);
            view.finished = view.end == samples;
            const std::uint64_t done = machine.shared().stats().windows;
            made = machine.step(view,
                                {{reinterpret_cast<std::byte*>(got.data() + done * bins)},
                                 got.size() / bins - done},
                                tags);
        }
        EXPECT_EQ(got, expected) << window;
        EXPECT_EQ(machine.shared().stats().fallbacks, 1U);
    }
}

TEST(Pipeline, AGpuKeepsAMapUntilItIsRead)
{
    options opts;
    opts.dtype = "f32", opts.lags = 1, opts.max_latency = 0;
    const arguments given(find_reduction("cross_correlate"), keywords_of(opts, 100));
    const recipe reduction = make_recipe(given);
    fault_plan none;
    engine machine(reduction, given, late_executors(none), [](const std::string&) {});
    machine.start(std::vector<ring>(2, {nullptr, 1 << 20, true, nullptr}), 0);

    const std::vector<float> ones(1000, 1);
    input_view view;
    view.data.assign(2, reinterpret_cast<const std::byte*>(ones.data()));
    std::vector<tag_t> tags;
    const auto newest_after = [&](std::uint64_t results, int port) {
        view.end = 100 * results + 2;
        while (machine.shared().stats().windows < results)
            view.start += machine.step(view, {{}, 10}, tags).consumed;
        return machine.shared().last(port).bytes.size();
    };
    EXPECT_EQ(newest_after(1, 0), sizeof(float));
    EXPECT_EQ(newest_after(2, 4), 0U);
    machine.shared().read_map();
    EXPECT_EQ(newest_after(3, 4), 6 * sizeof(float));
}

} // namespace
} // namespace gr::cureduce::test

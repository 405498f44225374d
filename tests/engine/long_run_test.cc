// SPDX-License-Identifier: GPL-3.0-or-later

// Counts that no test could stream: states are built by merging one with itself.

#include "lib/backend/cpu/cpu.h"
#include "lib/catalog/catalog.h"
#include "lib/pipeline/folder.h"

#include <boost/multiprecision/cpp_int.hpp>
#include <gtest/gtest.h>

#include <cstring>

namespace gr::cureduce {
namespace {

using boost::multiprecision::cpp_int;

recipe recipe_of(const char* name, const options& opts)
{
    return make_recipe(arguments(find_reduction(name), keywords_of(opts, 2)));
}

template <class Sample>
host_buffer states_of(const recipe& reduction, const std::vector<Sample>& samples,
                      std::size_t copies)
{
    kernels::tiling tiles;
    tiles.window = tiles.tile = samples.size();
    tiles.count = 1;
    kernels::job work = reduction.make_job(tiles);
    const std::size_t bytes = reduction.computed.state_bytes();
    host_buffer states(copies * bytes);
    work.a = work.b = samples.data();
    for (std::size_t copy = 0; copy < copies; ++copy) {
        work.states = states.data() + copy * bytes;
        reduction.computed.code->reduce.cpu(work);
    }
    return states;
}

/// Folds `count` states, from place `first` on, of a window that has `per_window`.
kernels::fold_job folding(const recipe& reduction, const host_buffer& states, std::uint64_t first,
                          std::uint64_t count, std::uint64_t per_window)
{
    kernels::job reduced = reduction.make_job({});
    reduced.tiles.first = first;
    reduced.tiles.count = count;
    reduced.tiles.per_window = per_window;
    reduced.states = states.data();
    return kernels::fold_job(reduced);
}

template <class Out>
kernels::destination into(const recipe& reduction, Out& value)
{
    kernels::destination to = reduction.format;
    to.port[0] = &value;
    to.from[0] = 0;
    return to;
}

/// The result of the samples repeated 2^doublings times.
template <class Out, class Sample>
Out repeated(const char* name, const options& opts, const std::vector<Sample>& samples,
             int doublings)
{
    const recipe reduction = recipe_of(name, opts);
    const host_buffer pair = states_of(reduction, samples, 2);
    const std::size_t bytes = reduction.computed.state_bytes();
    kernels::fold_job doubling = folding(reduction, pair, 0, 2, 2);
    doubling.states = pair.data();
    for (int i = 1; i < doublings; ++i) {
        reduction.computed.code->fold.cpu(doubling);
        std::memcpy(pair.data() + bytes, pair.data(), bytes);
    }
    Out value{};
    doubling.states = nullptr;
    doubling.to = into(reduction, value);
    doubling.tiles.window = samples.size() << doublings;
    reduction.computed.code->fold.cpu(doubling);
    return value;
}

options typed(const char* dtype, const char* out, int scale = 0)
{
    options opts;
    opts.dtype = dtype;
    opts.out = out;
    opts.scale = scale;
    return opts;
}

TEST(LongRun, IntegerSumsDoNotWrap)
{
    const std::vector<std::int32_t> rail{INT32_MIN, INT32_MIN};
    EXPECT_EQ(repeated<std::int64_t>("dot_product", typed("s32", "s64", 63), rail, 51), 1LL << 51);
    EXPECT_EQ(repeated<std::int64_t>("sum", typed("s32", "s64"), rail, 51), INT64_MIN);
    EXPECT_EQ(repeated<std::int32_t>("mean", typed("s32", "s32"), rail, 51), INT32_MIN);
}

TEST(LongRun, AnIntegerDeviationIsRoundedExactly)
{
    const std::vector<std::int16_t> samples{-32768, 32767, 12345};
    for (int doublings : {10, 30, 43, 51}) {
        const cpp_int copies = cpp_int(1) << doublings, n = 3 * copies;
        const cpp_int sum = 12344 * copies;
        const cpp_int squares = (cpp_int(32768) * 32768 + 32767 * 32767 + 12345 * 12345) * copies;
        const cpp_int twice = sqrt(cpp_int(((n * squares - sum * sum) << 2 * 47) / (n * (n - 1))));
        EXPECT_EQ(repeated<std::int64_t>("stddev", typed("s16", "s64", -46), samples, doublings),
                  cpp_int((twice + 1) / 2));
    }
}

TEST(LongRun, AFloatDeviationSurvivesALargeOffset)
{
    const std::vector<double> samples{1e12 - 0.25, 1e12 + 0.25};
    EXPECT_NEAR(repeated<double>("stddev", typed("f64", "f64"), samples, 51), 0.25, 1e-15);
}

TEST(LongRun, AFoldDoesNotDrift)
{
    // Adding these one by one is off by 4e-10.
    constexpr std::uint64_t piece = 100'003, tiles = 200 * piece;
    for (const bool cumulative : {false, true}) {
        options opts = typed("f64", "f64");
        opts.cumulative = cumulative;
        const recipe reduction = recipe_of("sum", opts);
        const host_buffer states = states_of(reduction, std::vector{0.1}, piece);
        const planner choices(reduction, {false, false});
        const std::unique_ptr<queue> backend = std::make_unique<cpu::cpu_queue>();
        carry kept(reduction, *backend);
        folder total(choices, *backend, kept);
        double sum = 0;
        for (std::uint64_t first = 0; first < tiles; first += piece) {
            kernels::fold_job work = folding(reduction, states, first, piece, tiles);
            work.to = into(reduction, sum);
            total.run(work, first > 0);
        }
        EXPECT_NEAR(sum / (0.1 * tiles), 1, 2e-14) << cumulative;
    }
}

} // namespace
} // namespace gr::cureduce

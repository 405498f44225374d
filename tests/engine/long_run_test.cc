// SPDX-License-Identifier: GPL-3.0-or-later

// Counts that no test could stream: states are built by merging one with itself.

#include "lib/catalog/catalog.h"
#include "lib/pipeline/carry.h"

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
host_buffer state_of(const recipe& reduction, const std::vector<Sample>& samples)
{
    kernels::tiling tiles;
    tiles.window = tiles.tile = samples.size();
    tiles.count = 1;
    kernels::job work = reduction.make_job(tiles);
    host_buffer state(reduction.row_state_bytes());
    work.a = work.b = samples.data();
    work.states = state.data();
    reduction.code->cpu.reduce(work);
    return state;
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
    const host_buffer state = state_of(reduction, samples);
    for (int i = 0; i < doublings; ++i)
        reduction.code->cpu.merge(state.data(), state.data(), 1);
    Out value{};
    kernels::job last = reduction.make_job({});
    last.states = state.data();
    last.to = into(reduction, value);
    reduction.code->cpu.finish(last, samples.size() << doublings);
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

TEST(LongRun, TheCarryDoesNotDrift)
{
    const recipe reduction = recipe_of("sum", typed("f64", "f64"));
    const host_buffer tile = state_of(reduction, std::vector{0.1});
    constexpr std::uint64_t tiles = 20'000'003; // adding these one by one is off by 4e-10
    carry total(reduction);
    for (std::uint64_t i = 0; i < tiles; ++i)
        total.add(tile.data());
    double sum = 0;
    total.finish(tiles, into(reduction, sum), 0);
    EXPECT_NEAR(sum / (0.1 * tiles), 1, 2e-14);
}

} // namespace
} // namespace gr::cureduce

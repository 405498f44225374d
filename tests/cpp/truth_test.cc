// SPDX-License-Identifier: GPL-3.0-or-later
// The oracle is only worth trusting if it is strict, so it is checked on worked examples.
#include "oracle.h"

#include <gtest/gtest.h>

namespace gr::cureduce::test {
namespace {

long double as_s16(const truth& value, int scale = 0)
{
    const auto [least, greatest] = value.allowed(sample_type::s16, scale, false);
    EXPECT_EQ(least, greatest);
    return least;
}

TEST(CpuOracle, RoundsTiesToEvenAndSaturates)
{
    EXPECT_EQ(as_s16(truth::ratio(5, 2, 0, 0)), 2);
    EXPECT_EQ(as_s16(truth::ratio(-7, 1, 0, 0), 1), -4);
    EXPECT_EQ(as_s16(truth::ratio(8, 3, 0, 0)), 3);
    EXPECT_EQ(as_s16(truth::root(25, 4, 0)), 2);
    EXPECT_EQ(as_s16(truth::root(49, 1, -1)), 4);
    EXPECT_EQ(as_s16(truth::root(2, 1, 0), -10), 1448);
    EXPECT_EQ(as_s16(truth::ratio(1, 1, 0, 0), -15), 32767);
    EXPECT_EQ(as_s16(truth::ratio(-3, 1, 0, 0), -63), -32768);
    EXPECT_EQ(as_s16(truth::not_a_number()), 0);
}

TEST(CpuOracle, AllowsOneF32ForAWellConditionedResult)
{
    reduction_options opts;
    opts.ddof = 0;
    const auto ports = oracle("stddev", 3, opts, {{sample_type::f32, 0, {10000, 10001, 10002}}});
    const auto [least, greatest] = ports[0][0].allowed(sample_type::f32, 0, false);
    EXPECT_EQ(least, 0.8164966F);
    EXPECT_EQ(greatest, 0.8164966F);
}

TEST(CpuOracle, ConjugatesTheSecondOperand)
{
    reduction_options opts;
    opts.conjugate = true;
    const auto ports = oracle("dot_product", 1, opts,
                              {{sample_type::sc16, 0, {1, 2}}, {sample_type::sc16, 0, {3, 4}}});
    EXPECT_EQ(as_s16(ports[0][0]), 11);
    EXPECT_EQ(as_s16(ports[0][1]), 2);
}

} // namespace
} // namespace gr::cureduce::test

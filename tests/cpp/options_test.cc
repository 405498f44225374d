// SPDX-License-Identifier: GPL-3.0-or-later
// options::normalize was a bool in 1.0.0, and is a defaulted_flag since. Programs for both compile.
#include <gnuradio/cureduce/options.h>
#include <gtest/gtest.h>

#include <sstream>

namespace gr::cureduce::test {
namespace {

TEST(DefaultedFlag, IsWrittenThroughAReferenceOrAPointer)
{
    options opts;
    bool& reference = opts.normalize;
    reference = true;
    EXPECT_TRUE(opts.normalize);

    bool* pointer = &opts.normalize;
    *pointer = false;
    EXPECT_FALSE(reference);
    EXPECT_TRUE(opts.normalize.is_set());

    std::istringstream("1") >> opts.normalize;
    const options& fixed = opts;
    const bool* seen = &fixed.normalize;
    EXPECT_TRUE(*seen);
}

TEST(DefaultedFlag, TakesCompoundAssignment)
{
    options opts;
    EXPECT_TRUE(opts.normalize |= true);
    EXPECT_FALSE(opts.normalize &= false);
    EXPECT_TRUE(opts.normalize ^= true);
}

TEST(DefaultedFlag, IsNotSetByBeingRead)
{
    options opts;
    const bool copy = opts.normalize;
    const bool& viewed = opts.normalize;
    const int number = opts.normalize;
    std::vector<bool> list;
    list.push_back(opts.normalize);
    std::ostringstream text;
    text << opts.normalize << (opts.normalize ? 'y' : 'n') << !opts.normalize;
    EXPECT_EQ(text.str(), "0n1");
    EXPECT_FALSE(copy || viewed || number != 0 || list[0] || opts.normalize == true);
    EXPECT_FALSE(*&std::as_const(opts).normalize);
    EXPECT_FALSE(opts.normalize.is_set());
}

TEST(DefaultedFlag, IsStillMadeFromABoolAndCopiedUnset)
{
    const defaulted_flag yes = true;
    options opts;
    defaulted_flag& own = opts.normalize;
    const defaulted_flag copy = own;
    opts.average = own;
    EXPECT_FALSE(copy.is_set() || opts.average.is_set() || own.is_set());
    own = yes;
    EXPECT_TRUE(opts.normalize);
}

} // namespace
} // namespace gr::cureduce::test

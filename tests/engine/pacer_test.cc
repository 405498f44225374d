// SPDX-License-Identifier: GPL-3.0-or-later

#include "lib/stream/pacer.h"

#include <gtest/gtest.h>

namespace gr::cureduce {
namespace {

using namespace std::chrono_literals;
const stream_clock::time_point start{1h};

TEST(Pacer, ASlowStreamWaitsForTheDeadline)
{
    pacer pace(1'000'000, 1e4, 0.01, start, 0);
    pace.look(start + 1s, true, true);
    EXPECT_NEAR(pace.remaining(start + 1s, false).count(), 0.009, 1e-9);
    EXPECT_EQ(pace.remaining(start + 1s + 9ms, false), seconds(0));
}

TEST(Pacer, InputFoundAfterWorkCountsFromTheLookBefore)
{
    pacer pace(1'000'000, 1e4, 0.01, start, 0);
    pace.look(start + 4ms, true, false);
    EXPECT_NEAR(pace.remaining(start + 4ms, false).count(), 0.005, 1e-9);
}

TEST(Pacer, AStreamFasterThanDeclaredWaitsOnlyForItsBatch)
{
    pacer pace(1'000'000, 1e4, 0.01, start, 0);
    pace.look(start + 2ms, true, true);
    pace.sent(2'000'000);
    pace.look(start + 2ms, true, false);
    EXPECT_NEAR(pace.remaining(start + 2ms, false).count(), 0.0009, 1e-9);
    EXPECT_NEAR(pace.remaining(start + 2ms, true).count(), 0.009, 1e-9);
}

TEST(Pacer, ALullBetweenBurstsIsNotASlowStream)
{
    pacer pace(1'000'000, 0, 0.01, start, 0);
    for (const auto now : {start + 2000us, start + 2300us}) {
        pace.look(now, true, true);
        pace.sent(2'000'000);
    }
    pace.look(start + 2300us, true, false);
    EXPECT_NEAR(pace.remaining(start + 2300us, false).count(), 0.0009, 0.0001);
}

} // namespace
} // namespace gr::cureduce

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

TEST(Pacer, ReadersOfOneStreamFallDueTogetherAndNoLater)
{
    for (const double rate : {0.0, 1e4, 2e8}) {
        std::vector<stream_clock::time_point> due;
        for (const auto lag : {100us, 1500us, 4000us}) {
            pacer pace(1'000'000, rate, 0.01, start - 1s, 0);
            pace.look(start - 500ms, true, true);
            pace.sent(1000);
            pace.look(start + lag, true, true);
            const seconds alone = pace.remaining(start + lag, false);
            pace.keep_in_step(true);
            const seconds wait = pace.remaining(start + lag, false);
            EXPECT_LE(wait, alone);
            due.push_back(start + lag + std::chrono::round<std::chrono::microseconds>(wait));
        }
        EXPECT_EQ(due, std::vector(3, due[0])) << rate;
    }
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

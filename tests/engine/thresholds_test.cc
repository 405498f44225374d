// SPDX-License-Identifier: GPL-3.0-or-later

// The stand-in GPU has the CPU's arithmetic, so not a bit may differ.

#include "rig.h"
#include "thresholds.h"

#include <gtest/gtest.h>

namespace gr::cureduce::test {
namespace {

class Threshold : public testing::TestWithParam<threshold_job>
{
protected:
    static auto reduce(executor_factory make_gpu, unsigned seed, std::int64_t batch_bytes = 0)
    {
        const threshold_job& work = GetParam();
        options opts;
        opts.max_latency = 0;
        opts.reset_tag = "retune";
        work.adjust(opts);
        opts.batch_bytes = batch_bytes > 0 ? batch_bytes : opts.batch_bytes;
        keywords given = keywords_of(opts, work.window);
        given["fft_size"] = std::int64_t(work.fft_size);
        return reduce_floats(work.name, given, std::move(make_gpu), work.samples, seed);
    }
};

TEST_P(Threshold, TheCpuTakesOverAndLosesNothing)
{
    fault_plan none;
    const auto right = reduce(late_executors(none), 0);
    // An odd step meets both submit() and wait(). Long streams get few runs.
    const int runs = std::clamp(int(24'000'000 / GetParam().samples), 2, 12);
    for (int call = none.calls - 1; call >= 0; call -= (none.calls / runs) | 1) {
        fault_plan faults{call};
        ASSERT_TRUE(reduce(late_executors(faults), 0) == right) << "call " << call;
        ASSERT_EQ(faults.calls, call + 1);
    }
}

/// The oracle checks blocks with batches of 4,096 bytes.
TEST_P(Threshold, TheCpuGivesTheBitsOfSmallBatches)
{
    const std::int64_t small = GetParam().samples < 10'000'000 ? 4096 : 1 << 20;
    EXPECT_TRUE(reduce(nullptr, 1) == reduce(nullptr, 2, small));
}

INSTANTIATE_TEST_SUITE_P(Cpu, Threshold, testing::ValuesIn(threshold_jobs()),
                         testing::PrintToStringParamName());

} // namespace
} // namespace gr::cureduce::test

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cureduce/info.h>
#include <gtest/gtest.h>

namespace gr::cureduce {

/// Skips where there is no GPU, or fails with CUREDUCE_REQUIRE_GPU=1.
class Gpu : public testing::Test
{
    void SetUp() override
    {
        const backend_choice choice = auto_backend();
        const char* required = std::getenv("CUREDUCE_REQUIRE_GPU");
        if (choice.backend != "cuda" && required && std::string(required) == "1")
            FAIL() << choice.reason;
        if (choice.backend != "cuda")
            GTEST_SKIP() << choice.reason;
    }
};

} // namespace gr::cureduce

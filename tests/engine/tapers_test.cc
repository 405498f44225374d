// SPDX-License-Identifier: GPL-3.0-or-later

#include "lib/catalog/tapers.h"

#include <gnuradio/fft/window.h>
#include <gtest/gtest.h>

namespace gr::cureduce {
namespace {

// Where a compiler fuses products with sums, each side may round them otherwise.
#ifdef __FP_FAST_FMAF
constexpr float tolerance = 2e-7F;
#else
constexpr float tolerance = 0;
#endif

TEST(Tapers, HaveTheWeightsOfGnuRadio)
{
    ASSERT_EQ(named_tapers().size(), 13U);
    for (const named_taper& taper : named_tapers())
        for (const int size : {16, 17, 18, 19, 100, 255, 1000, 1024, 4099, 3 << 14}) {
            const std::vector<float> right =
                gr::fft::window::build(gr::fft::window::win_type(taper.number), size, 6.76);
            for (int n = 0; n < size; ++n)
                ASSERT_NEAR(taper.weight(n, size), right[n], tolerance)
                    << taper.name << ", weight " << n << " of " << size;
        }
}

} // namespace
} // namespace gr::cureduce

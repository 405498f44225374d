// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "portable.h"

namespace gr::cureduce::kernels {

/// A 320-bit integer for host and device: enough to compare the square of any 64-bit result with
/// a variance of 2^64 samples at any scale. It is small rather than fast, since it is seldom used.
class wide_unsigned
{
public:
    CUREDUCE_INLINE explicit wide_unsigned(uint128 value)
        : d_limb{uint64_t(value), uint64_t(value >> 64), 0, 0, 0}
    {
    }

    CUREDUCE_RARE void multiply(uint64_t factor)
    {
        uint128 carry = 0;
        CUREDUCE_KEEP_LOOP
        for (uint64_t& limb : d_limb) {
            carry += uint128(limb) * factor;
            limb = uint64_t(carry);
            carry >>= 64;
        }
    }

    /// Adds other * 2^(64 * limb_offset), or subtracts it for a sign of -1.
    CUREDUCE_RARE void add(const wide_unsigned& other, int sign, int limb_offset = 0)
    {
        int128 carry = 0;
        CUREDUCE_KEEP_LOOP
        for (int i = limb_offset; i < limbs; ++i) {
            const int128 term = other.d_limb[i - limb_offset];
            carry += d_limb[i] + (sign < 0 ? -term : term);
            d_limb[i] = uint64_t(carry);
            carry >>= 64;
        }
    }

    CUREDUCE_RARE void multiply_long(uint128 factor)
    {
        wide_unsigned upper = *this;
        upper.multiply(uint64_t(factor >> 64));
        multiply(uint64_t(factor));
        add(upper, 1, 1);
    }

    /// Negative, zero or positive, as this is less than, equal to or more than other.
    CUREDUCE_RARE int compare(const wide_unsigned& other) const
    {
        CUREDUCE_KEEP_LOOP
        for (int i = limbs - 1; i >= 0; --i)
            if (d_limb[i] != other.d_limb[i])
                return d_limb[i] < other.d_limb[i] ? -1 : 1;
        return 0;
    }

    CUREDUCE_RARE double to_double() const
    {
        double value = 0;
        CUREDUCE_KEEP_LOOP
        for (int i = limbs - 1; i >= 0; --i)
            value = value * 0x1p64 + double(d_limb[i]);
        return value;
    }

private:
    static constexpr int limbs = 5;
    uint64_t d_limb[limbs];
};

} // namespace gr::cureduce::kernels

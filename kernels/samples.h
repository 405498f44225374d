// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "portable.h"

#include <gnuradio/cureduce/sample_type.h>

#include <type_traits>
#include <vector>

namespace gr::cureduce::kernels {

/// One sample as it lies in memory.
template <sample_type Type, class Part, int Parts>
struct sample {
    using part = Part;
    /// What a part is computed as: small integers widen, as in C++ arithmetic.
    using value = decltype(+Part{});
    static constexpr sample_type type = Type;
    static constexpr int parts = Parts;
    static constexpr int size = Parts; ///< as a vec has
    static constexpr int bits = 8 * sizeof(Part);
    static constexpr bool is_integer = std::is_integral_v<Part>;
    /// Values are this many times too large. Doubling makes cu8's byte - 127.5 an integer.
    static constexpr int unit = Type == sample_type::cu8 ? 2 : 1;

    Part raw[Parts];

    CUREDUCE_INLINE value operator[](int i) const
    {
        if constexpr (Type == sample_type::cu8)
            return 2 * raw[i] - 255;
        else
            return raw[i];
    }
};

using u8 = sample<sample_type::u8, std::uint8_t, 1>;
using s8 = sample<sample_type::s8, std::int8_t, 1>;
using u16 = sample<sample_type::u16, std::uint16_t, 1>;
using s16 = sample<sample_type::s16, std::int16_t, 1>;
using u32 = sample<sample_type::u32, uint32_t, 1>;
using s32 = sample<sample_type::s32, int32_t, 1>;
using s64 = sample<sample_type::s64, int64_t, 1>;
using f32 = sample<sample_type::f32, float, 1>;
using f64 = sample<sample_type::f64, double, 1>;
using cu8 = sample<sample_type::cu8, std::uint8_t, 2>;
using sc8 = sample<sample_type::sc8, std::int8_t, 2>;
using sc16 = sample<sample_type::sc16, std::int16_t, 2>;
using sc32 = sample<sample_type::sc32, int32_t, 2>;
using sc64 = sample<sample_type::sc64, int64_t, 2>;
using fc32 = sample<sample_type::fc32, float, 2>;
using fc64 = sample<sample_type::fc64, double, 2>;

/// The types that a kernel takes. A catalog entry can offer them with types().
template <class First, class... Rest>
struct sample_list {
    static std::vector<sample_type> types() { return {First::type, Rest::type...}; }

    /// Calls `action` with a sample of whichever has the type.
    template <class Action>
    static auto with(sample_type type, Action action)
    {
        if constexpr (sizeof...(Rest) > 0)
            if (type != First::type)
                return sample_list<Rest...>::with(type, action);
        return action(First{});
    }

    /// For use within a kernel: calls `read` with a pointer to samples of that type.
    template <class Read>
    CUREDUCE_INLINE static void read_as(sample_type type, const void* samples, const Read& read)
    {
        if constexpr (sizeof...(Rest) > 0)
            if (type != First::type)
                return sample_list<Rest...>::read_as(type, samples, read);
        read(static_cast<const First*>(samples));
    }
};

/// Of correlate, cross_correlate and covariance.
using correlated_samples = sample_list<s16, f32, cu8, sc8, sc16, fc32>;

/// An operand that an operator does not have.
struct nothing {
    static constexpr int parts = 0;
    static constexpr int bits = 0;
};

template <class... Operators>
struct operator_list {
};

/// An operator for each type that every windowed block takes, and then any more.
template <template <class> class Operator, class... More>
using for_common_types =
    operator_list<Operator<s8>, Operator<s16>, Operator<f32>, Operator<f64>, Operator<cu8>,
                  Operator<sc8>, Operator<sc16>, Operator<fc32>, Operator<fc64>, More...>;

} // namespace gr::cureduce::kernels

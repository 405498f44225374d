// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Every reduction the module offers. The types that each takes come from its file in kernels/ops/.

#include "kernels/kernel_set.h"

#include <gnuradio/cureduce/info.h>

namespace gr::cureduce {

enum class port_kind : std::uint8_t {
    like_input, ///< complex if an operand is
    real,
    position, ///< s64, and present only with `indices`
};

struct port_rule {
    const char* name;
    port_kind kind;
};

enum feature : unsigned {
    with_ddof = 1 << 0,
    with_products = 1 << 1, ///< dtype_b, conjugate, normalize and taps
    with_db = 1 << 2,
    with_indices = 1 << 3,
    with_limits = 1 << 4,
    with_fft = 1 << 5,
    exact_for_integers = 1 << 6, ///< integer input may have integer output
    is_a_count = 1 << 7,         ///< s64 by default, whatever the input
    across_inputs = 1 << 8,      ///< element by element, not windowed
};

struct reduction {
    const char* name;
    const char* family; ///< its file in kernels/ops/
    std::vector<port_rule> ports;
    unsigned features;
    void (*adjust)(kernels::settings&) = nullptr;

    bool has(feature which) const { return features & which; }
};

/// \throws std::invalid_argument listing the names
const reduction& find_reduction(const std::string& name);

/// The types of a block's input ports, and the operator that reads them.
struct operands {
    sample_type a;
    std::optional<sample_type> b;
    const kernels::kernel_set* kernels;

    bool any_complex() const { return is_complex(a) || (b && is_complex(*b)); }
};

std::vector<operands> operands_of(const reduction& entry, std::string_view family);

/// What `out` may be for these operands, the default first.
std::vector<sample_type> output_types(const reduction& entry, const operands& in);

/// The NPP function that has this variant's types, or an empty string.
std::string npp_name(const variant& types);

} // namespace gr::cureduce

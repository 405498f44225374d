// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cureduce/api.h>
#include <gnuradio/cureduce/sample_type.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gr::cureduce {

struct device_info {
    int index;
    std::string name;
    std::uint64_t memory; ///< bytes
    int compute_major;
    int compute_minor;
};

/// The CUDA devices in sight; empty with no driver, or in a build without CUDA.
CUREDUCE_API std::vector<device_info> devices();

struct backend_choice {
    std::string backend; ///< "cuda" or "cpu"
    std::string reason;  ///< the card's name, or why no GPU is usable and the cure
};

/// What `backend = "auto"` picks for a device, and why.
CUREDUCE_API backend_choice auto_backend(int device = 0);

/// One type combination that a block takes.
struct variant {
    std::string block;
    sample_type dtype;
    std::optional<sample_type> dtype_b; ///< set for dot_product alone
    sample_type out;
    std::string npp; ///< the NPP function that these alone pick, or empty; see npp_functions()
};

CUREDUCE_API std::vector<variant> variants();

CUREDUCE_API std::string version();

/// One output of a reduction.
struct port_info {
    std::string name; ///< as in Companion, and the key in a `result` message
    sample_type type;
    std::size_t vlen; ///< values in one result
};

} // namespace gr::cureduce

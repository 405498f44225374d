// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <stdexcept>

namespace gr::cureduce {

/// A GPU call failed. The message has the cause and the cure.
struct gpu_error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// CUDA is being unloaded as the process exits.
struct process_exiting : std::runtime_error {
    process_exiting() : std::runtime_error("the process is exiting") {}
};

} // namespace gr::cureduce

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <functional>
#include <string>

namespace gr::cureduce {

/// Puts a warning in the block's log.
using logger = std::function<void(const std::string&)>;

} // namespace gr::cureduce

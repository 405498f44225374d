// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/backend/executor.h"

namespace gr::cureduce::cpu {

/// Works on the caller's thread.
std::unique_ptr<queue> make_queue();

std::shared_ptr<executor> make_executor(const executor_context& context);

} // namespace gr::cureduce::cpu

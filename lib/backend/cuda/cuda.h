// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the rest of the library asks of CUDA. It needs none of CUDA's headers, and a build without
// CUDA implements it in absent.cc.

#include "lib/backend/executor.h"

#include <gnuradio/cureduce/info.h>

namespace gr::cureduce::cuda {

/// Works on a stream of the current device, which stays the caller's.
std::unique_ptr<queue> make_queue(CUstream_st* stream);

/// Makes executors on a device. With `always_stage`, they pin no upstream buffer.
executor_factory executors(int device, bool always_stage);

} // namespace gr::cureduce::cuda

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the rest of the library asks of CUDA. It names no CUDA type, and a build without CUDA
// implements it in absent.cc.

#include "../stream/executor.h"

namespace gr::cureduce::cuda {

/// Makes executors on a device. With `always_stage`, they pin no upstream buffer.
executor_factory executors(int device, bool always_stage);

/// Queues a job over whole windows of device memory; its `states` are scratch for long windows.
void reduce_windows(const recipe& what, const kernels::job& work, CUstream_st* stream);

} // namespace gr::cureduce::cuda

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the rest of the library asks of CUDA. It needs none of CUDA's headers, and a build without
// CUDA implements it in absent.cc.

#include "lib/backend/executor.h"

#include <gnuradio/cureduce/info.h>

namespace gr::cureduce::cuda {

/// Works on a stream of the current device, which stays the caller's. It takes what it allocates
/// from `scratch`, in whole multiples of 16 bytes.
std::unique_ptr<queue> make_queue(CUstream_st* stream, void* scratch);

/// Calls one of an operator's launchers, with no queue.
void launch(const std::function<int()>& kernel);

/// A queue on a stream of its own, for what must last from one of the caller's streams to the next.
class side_queue
{
public:
    virtual ~side_queue() = default;
    /// What `work` queues happens as if it were on `caller`.
    virtual void run_within(CUstream_st* caller, const std::function<void(queue&)>& work) = 0;

    /// What was made on the queue. It is freed first, with the device current.
    std::shared_ptr<void> resident;
};

int current_device();
void use_device(int device);
/// Makes that device current. Any thread may free the memory.
std::shared_ptr<void> allocate_on(int device, std::size_t bytes);
void wait_for(CUstream_st* stream);

/// On the current device.
std::shared_ptr<side_queue> make_side_queue();

/// Makes executors on a device. With `always_stage`, they pin no upstream buffer.
executor_factory executors(int device, bool always_stage);

} // namespace gr::cureduce::cuda

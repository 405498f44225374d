// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/gpu.h"

namespace bench {

/// A job's window that stands for the whole input.
constexpr std::uint64_t whole_input = 0;

/// One job laid over the workspace, for our code or a peer to run.
struct trial {
    /// Fills the inputs, and the outputs with NaN. With `in_place`, an elementwise job's output
    /// starts as a copy of its second input and stands in for it, as in NPP.
    explicit trial(job what, bool in_place = false);

    /// Throws unless the outputs, of these types, hold the right answers. It checks that every
    /// float was written, and the values of the first, the last and a few between.
    void verify(const std::vector<sample_type>& ports, double extra_relative_error = 0) const;

    /// `gbps` counts the inputs, and `total_gbps` the outputs too.
    figures rates(double time, const std::vector<sample_type>& ports) const;

    /// Where a port's results go.
    void* output(std::size_t port) const;
    bool wants(std::size_t port) const;
    /// The time of one launch.
    double seconds(const std::function<void()>& launch) const;

    /// Times our kernels, then verifies them.
    figures run_ours() const;

    job task;
    workspace& space;
    std::uint64_t windows;
    streams samples;
    std::array<const void*, 2> in{};
    std::vector<int> wanted; ///< the ports to compute, if not all

private:
    std::uint64_t results() const { return windows * task.opts.vlen; }
};

void add_ceilings(suite& cases);
void add_kernels(suite& cases);
void add_search(suite& cases);
void add_arrays(suite& cases);
void add_npp(suite& cases);
/// Times and verifies CUB's segmented sum of an f32 job.
figures run_cub_sum(const job& task);
/// Likewise a DeviceReduce for each window, which is what a user with few windows would call.
figures run_cub_reduce(const job& task);

} // namespace bench

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

struct CUstream_st;

namespace gr::cureduce::kernels {

/// One piece of work, for either backend.
template <class Job>
struct kernel {
    void (*cpu)(const Job&);
    /// Returns a cudaError_t. Null in a build without CUDA.
    int (*cuda)(const Job&, CUstream_st*);
};

/// A function that only a build with CUDA has.
#ifdef CUREDUCE_CUDA
#define CUREDUCE_IF_CUDA(function) function
#else
#define CUREDUCE_IF_CUDA(function) nullptr
#endif

} // namespace gr::cureduce::kernels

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

/// Declares a kernel, and the functions that a file in cpu/ and one in cuda/ then define.
#define CUREDUCE_KERNEL(name, Job)                                                                 \
    void name##_on_cpu(const Job&);                                                                \
    int name##_on_cuda(const Job&, CUstream_st*);                                                  \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration */                          \
    inline constexpr kernel<Job> name { name##_on_cpu, CUREDUCE_IF_CUDA(name##_on_cuda) }

/// Likewise for work that the CPU does another way.
#define CUREDUCE_GPU_KERNEL(name, Job)                                                             \
    int name##_on_cuda(const Job&, CUstream_st*);                                                  \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration */                          \
    inline constexpr kernel<Job> name { nullptr, CUREDUCE_IF_CUDA(name##_on_cuda) }

} // namespace gr::cureduce::kernels

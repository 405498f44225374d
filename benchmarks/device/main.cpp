// SPDX-License-Identifier: GPL-3.0-or-later
// bench_device: the ceilings, our kernels and their peers, on data that is already on the GPU.
#include "device/trial.h"

#include <gnuradio/cureduce/info.h>

#include <cstdio>

namespace {

bench::suite make_suite()
{
    bench::suite cases;
    const auto choice = gr::cureduce::auto_backend();
    if (choice.backend != "cuda") {
        std::fprintf(stderr, "skipped: the GPU's kernels: %s\n", choice.reason.c_str());
        return cases;
    }
    bench::add_ceilings(cases);
    bench::add_kernels(cases);
    bench::add_search(cases);
    bench::add_arrays(cases);
#ifndef BENCH_HAS_CUB
    std::fputs("skipped: CUB, which was not found when building\n", stderr);
#endif
#ifdef BENCH_HAS_NPP
    bench::add_npp(cases);
#else
    std::fputs("skipped: NPP, which was not found when building (set CUREDUCE_NPP_ROOT)\n", stderr);
#endif
    return cases;
}

/// A fault in a kernel kills the context, and only a new process gets another.
bool context_is_alive()
{
    static_cast<void>(cudaGetLastError());
    return cudaDeviceSynchronize() == cudaSuccess;
}

} // namespace

int main(int argc, char** argv)
{
    return bench::run_suite(argc, argv, make_suite, {15, context_is_alive});
}

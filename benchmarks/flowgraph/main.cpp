// SPDX-License-Identifier: GPL-3.0-or-later
// bench_flowgraph: our blocks in flowgraphs beside the stock chains, and the CPU backend beside
// VOLK. BENCH_BACKEND=cpu runs the GPU's flowgraphs on the CPU backend.
#include "flowgraph/graph.h"
#include "flowgraph/no_flowgraph.h"

#include <gnuradio/cureduce/info.h>

#include <cstdio>
#include <cstdlib>

namespace {

bench::suite make_suite()
{
    const auto choice = gr::cureduce::auto_backend();
    const char* forced = std::getenv("BENCH_BACKEND");
    const std::string backend = forced != nullptr ? forced : choice.backend;
    bench::suite cases;
    if (backend == "cuda" || forced != nullptr) {
        bench::add_throughput(cases, backend);
        bench::add_sliding(cases, backend);
        bench::add_arrays(cases, backend);
        bench::add_fed(cases, backend);
        bench::add_sharing(cases, backend);
        bench::add_memory(cases, backend);
    } else {
        std::fprintf(stderr, "skipped: the GPU's flowgraphs: %s\n", choice.reason.c_str());
    }
    for (const std::string& who : bench::contenders(backend)) {
        bench::add_paced(cases, who);
        if (!bench::is_stock(who))
            bench::add_latency(cases, who);
    }
    bench::add_cpu_throughput(cases);
    bench::add_cpu_sliding(cases);
    bench::add_cpu_arrays(cases);
    bench::add_volk(cases);
    bench::add_sliding_totals(cases);
    return cases;
}

} // namespace

int main(int argc, char** argv)
{
    // A failure may have killed the CUDA context, so the cases after it get a new process.
    return bench::run_suite(argc, argv, make_suite, {25, [] { return false; }});
}

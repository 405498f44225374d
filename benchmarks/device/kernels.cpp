// SPDX-License-Identifier: GPL-3.0-or-later
// Our kernels over a grid of reductions, types, windows and bins.
#include "device/trial.h"

namespace bench {
namespace {

// Powers of two, their awkward neighbours, and primes.
constexpr std::uint64_t long_windows[] = {256,        257,           511,    1000,  1024,
                                          2049,       4097,          16384,  65537, 1 << 20,
                                          10'000'019, (1 << 26) - 1, 1 << 26};
constexpr std::uint64_t short_windows[] = {2, 3, 4, 7, 8, 16, 17, 31, 64, 100, 128, 255};
constexpr std::int64_t bin_counts[] = {256, 1000, 1023, 4096, 65536};
// benchmarks/peers.py has the same lists.
constexpr std::uint64_t sliding_windows[] = {64, 4096, 1 << 20};
constexpr std::uint64_t peer_windows[] = {16, 64, 256, 1000, 16384, 1 << 20, 1 << 24};

void add_ours(suite& cases, const char* section, const job& task, const std::string& shape)
{
    cases.push_back(
        {section, task.label() + " " + shape, "cuda", [task] { return trial(task).run_ours(); }});
}

void add_shapes(suite& cases, const char* reduction, const char* dtype)
{
    for (const std::uint64_t window : long_windows)
        add_ours(cases, "kernels", {reduction, dtype, window}, std::to_string(window));
    for (const std::uint64_t window : short_windows)
        add_ours(cases, "short", {reduction, dtype, window}, std::to_string(window));
    for (const std::uint64_t window : {std::uint64_t{256}, whole_input}) {
        for (const std::int64_t bins : bin_counts) {
            job task(reduction, dtype, window);
            task.opts.vlen = bins;
            add_ours(cases, "bins", task,
                     std::to_string(bins) + (window == whole_input ? "xall" : "x256"));
        }
    }
}

} // namespace

void add_kernels(suite& cases)
{
    for (const char* reduction : {"sum", "mean_stddev", "dot_product"})
        for (const char* dtype : {"f32", "fc32", "s16", "sc16"})
            add_shapes(cases, reduction, dtype);
    for (const char* reduction : {"min_every", "max_every"})
        for (const char* dtype : {"f32", "s16"})
            add_ours(cases, "kernels", {reduction, dtype, 1}, "all");

    for (const char* reduction : {"sum", "min_max", "mean_stddev"})
        for (const std::uint64_t window : sliding_windows) {
            job task(reduction, "f32", window);
            task.opts.hop = 1;
            add_ours(cases, "sliding_device", task, std::to_string(window));
        }

    for (const char* reduction : {"sum", "mean_stddev"}) // as benchmarks/reduce.py has them
        for (const std::uint64_t window : {std::uint64_t{1024}, whole_input}) {
            const job task(reduction, "f32", window);
            cases.push_back({"reduce_device",
                             task.label() + (window == whole_input ? " all" : " 1024"), "reducer",
                             [task] { return trial(task).run_ours(); }});
        }

    for (const std::uint64_t window : peer_windows) {
        const std::string shape = std::to_string(window);
        const job sum("sum", "f32", window);
        job dot("dot_product", "fc32", window);
        dot.opts.conjugate = true;
        for (const job& task : {sum, job("mean_stddev", "f32", window), dot})
            add_ours(cases, "peers", task, shape);
#ifdef BENCH_HAS_CUB
        cases.push_back({"peers", "sum f32 " + shape, "cub", [sum] { return run_cub_sum(sum); }});
        if (window >= 1 << 20)
            cases.push_back(
                {"peers", "sum f32 " + shape, "cub_reduce", [sum] { return run_cub_reduce(sum); }});
#endif
    }
}

} // namespace bench

// SPDX-License-Identifier: GPL-3.0-or-later
// One histogram of 256 bins, of samples that are already on the GPU.
#include "device/trial.h"

#include <gnuradio/cureduce/reducer.h>

#include <numeric>

namespace bench {
namespace {

constexpr std::size_t bins = 256, checked_samples = 1 << 20;

figures run_histogram(const std::string& dtype, bool constant)
{
    const trial run(job("histogram", dtype, whole_input));
    const workspace& space = run.space;
    const sample_type type = run.task.type(0);
    const void* in = constant ? space.output(1) : run.in[0];
    BENCH_CUDA(cudaMemsetAsync(space.output(1), 0x3e, space.bytes(), space.stream()));
    std::vector<std::uint64_t> counts(bins), right(bins);
    const auto count = [&](std::uint64_t samples) {
        const gr::cureduce::reducer ours("histogram", samples, run.task.opts);
        const double seconds =
            space.seconds([&] { ours.run({in}, {space.output(0)}, 1, nullptr, space.stream()); });
        space.fetch(counts.data(), space.output(0), bins * sizeof(counts[0]));
        return seconds;
    };

    std::vector<char> first(checked_samples * size_of(type));
    space.fetch(first.data(), in, first.size());
    for (std::size_t i = 0; i < checked_samples; ++i) {
        const double value = view_of(first.data(), type).value(i);
        ++right.at(std::size_t(is_float(type) ? (value + 1) * bins / 2 : value));
    }
    count(checked_samples);
    const bool starts_right = counts == right;
    const double seconds = count(run.task.window);
    if (!starts_right ||
        std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}) != run.task.window)
        throw std::runtime_error("wrong counts");
    return {{"msps", double(run.task.window) / seconds / 1e6},
            {"gbps", double(space.bytes()) / seconds / 1e9}};
}

} // namespace

void add_histograms(suite& cases)
{
    for (const std::string dtype : {"u8", "f32"})
        for (const bool constant : {false, true})
            cases.push_back({"histogram_device", (constant ? "constant " : "noise ") + dtype,
                             "cuda", [=] { return run_histogram(dtype, constant); }});
}

} // namespace bench

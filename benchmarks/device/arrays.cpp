// SPDX-License-Identifier: GPL-3.0-or-later
// Spectra, matrices and histograms, of samples that are already on the GPU.
#include "common/arrays.h"
#include "device/trial.h"

#include <gnuradio/cureduce/reducer.h>

namespace bench {
namespace {

using namespace gr::cureduce;

// benchmarks/peers.py has these too.
constexpr std::uint64_t matrix_window = 1 << 16;
constexpr std::uint64_t welch_frames = 4096;
constexpr std::uint64_t sliding_items = 1 << 24;

/// The inputs lie one after another in one buffer, and take all of it unless `most_items` is less.
figures run_array(job task, const pattern& samples, std::uint64_t most_items)
{
    workspace& space = workspace::get();
    const std::size_t stream_bytes = space.bytes() / task.inputs();
    const std::uint64_t items = std::min(most_items, space.bytes() / task.sample_bytes());
    if (task.window == whole_input)
        task.window = items;
    const auto* buffer = static_cast<const char*>(space.input(0, samples));
    std::vector<const char*> in;
    streams x;
    for (int i = 0; i < task.inputs(); ++i) {
        in.push_back(buffer + i * stream_bytes);
        x.push_back(samples.from(i * stream_bytes / samples.sample_bytes));
    }

    const reducer ours(task.reduction, task.window, task.opts, task.has_fft() ? fft_size : 0);
    const std::uint64_t windows = ours.windows_in(items);
    const port_info& port = ours.ports().front();
    std::vector<char> last(port.vlen * size_of(port.type));
    auto* out = static_cast<char*>(space.output(0));
    BENCH_CUDA(cudaMemsetAsync(out, 0xff, windows * last.size(), space.stream()));
    const cuda_memory scratch = device_memory(ours.scratch_bytes(windows));
    const double seconds =
        space.seconds([&] { ours.run(in, {out}, windows, scratch.get(), space.stream()); });
    space.fetch(last.data(), out + (windows - 1) * last.size(), last.size());
    require_result(task, x, windows - 1, last.data(), port.type);

    const double bytes = double(windows * task.hop() * task.row_items() * task.sample_bytes());
    return {{"msps", bytes / double(samples.sample_bytes) / seconds / 1e6},
            {"gbps", bytes / seconds / 1e9},
            {"milliseconds", seconds * 1e3}};
}

} // namespace

void add_arrays(suite& cases)
{
    const auto add = [&](const char* section, const std::string& name, const job& task,
                         std::uint64_t most_items = UINT64_MAX) {
        cases.push_back({section, name, "cuda",
                         [=] { return run_array(task, noise(task.type(0)), most_items); }});
    };
    job welch("spectrum", "fc32", welch_frames);
    welch.opts.overlap = 0.5;
    add("welch_device", "half overlap fc32", welch);
    for (const std::string dtype : {"fc32", "sc16", "sc8"})
        for (const int inputs : {4, 8, 16, 32, 64, 128, 256}) {
            const std::string name = dtype + " " + std::to_string(inputs);
            add("pairs_device", name, covariance_of(dtype, inputs, matrix_window, true));
            add("pairs_device", "apart " + name,
                covariance_of(dtype, inputs, matrix_window, false));
        }
    for (const std::string dtype : {"u8", "f32"}) {
        const job task("histogram", dtype, whole_input);
        add("histogram_device", "noise " + dtype, task);
        cases.push_back({"histogram_device", "constant " + dtype, "cuda",
                         [=] { return run_array(task, pattern(task.type(0), 0, 1), UINT64_MAX); }});
    }
    for (const job& task : sliding_totals())
        add("sliding_totals", task.label() + " " + std::to_string(task.window), task,
            sliding_items);
}

} // namespace bench

// SPDX-License-Identifier: GPL-3.0-or-later
// Spectrometers and correlators, on samples that are already on the GPU.
#include "common/arrays.h"
#include "device/trial.h"

#include <gnuradio/cureduce/reducer.h>

namespace bench {
namespace {

using namespace gr::cureduce;

// benchmarks/peers.py has these too.
constexpr std::uint64_t matrix_window = 1 << 16;
constexpr std::uint64_t welch_frames = 4096;

figures run_array(const job& task)
{
    workspace& space = workspace::get();
    const reducer ours(task.reduction, task.window, task.opts, task.has_fft() ? fft_size : 0);
    const auto* in = static_cast<const char*>(space.input(0, task.type(0)));
    const std::size_t stream_bytes = space.bytes() / task.inputs();
    const std::size_t item_bytes = task.sample_bytes() / task.inputs();
    std::vector<const char*> streams(task.inputs());
    for (std::size_t i = 0; i < streams.size(); ++i)
        streams[i] = in + i * stream_bytes;

    const std::uint64_t windows = ours.windows_in(stream_bytes / item_bytes);
    const port_info& port = ours.ports().front();
    std::vector<char> last(port.vlen * size_of(port.type));
    auto* out = static_cast<char*>(space.output(0));
    BENCH_CUDA(cudaMemsetAsync(out, 0xff, windows * last.size(), space.stream()));
    const double seconds =
        space.seconds([&] { ours.run(streams, {out}, windows, space.output(1), space.stream()); });

    const std::uint64_t hop = task.window * task.row_items(), first = (windows - 1) * hop;
    std::vector<std::vector<char>> samples;
    for (const char* stream : streams) {
        samples.emplace_back(ours.items_for(1) * item_bytes);
        space.fetch(samples.back().data(), stream + first * item_bytes, samples.back().size());
    }
    std::vector<sample_view> views(samples.size());
    for (std::size_t i = 0; i < views.size(); ++i)
        views[i] = view_of(samples[i].data(), task.type(0));
    space.fetch(last.data(), out + (windows - 1) * last.size(), last.size());
    require_entries(
        task, [&](int stream, std::uint64_t position) { return views[stream][position]; }, 0,
        view_of(last.data(), port.type));

    const double bytes = double(windows * hop * task.sample_bytes());
    return {{"msps", bytes / double(size_of(task.type(0))) / seconds / 1e6},
            {"gbps", bytes / seconds / 1e9}};
}

} // namespace

void add_arrays(suite& cases)
{
    const auto add = [&](const char* section, const std::string& name, const job& task) {
        cases.push_back({section, name, "cuda", [=] { return run_array(task); }});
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
}

} // namespace bench

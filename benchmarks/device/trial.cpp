// SPDX-License-Identifier: GPL-3.0-or-later
#include "device/trial.h"

#include "device/own_kernels.h"

#include <gnuradio/cureduce/reducer.h>

#include <algorithm>
#include <set>
#include <stdexcept>

namespace bench {

using namespace gr::cureduce;

trial::trial(job what, bool in_place) : task(std::move(what)), space(workspace::get())
{
    const std::size_t widest = std::max(size_of(task.type(0)), size_of(task.type(1)));
    const std::uint64_t items = space.bytes() / widest / task.opts.vlen;
    if (task.window == whole_input)
        task.window = items;
    windows = items < task.window ? 0 : (items - task.window) / task.hop() + 1;
    if (windows == 0)
        throw std::runtime_error("this GPU has too little free memory for the window");

    for (int i = 0; i < task.inputs(); ++i) {
        samples.push_back(noise(task.type(i), i));
        in.at(i) = space.input(i, samples.back());
    }

    const std::size_t most_written =
        std::min<std::size_t>(space.bytes(), results() * size_of(sample_type::fc64));
    for (std::size_t port = 0; port < 2; ++port)
        BENCH_CUDA(cudaMemsetAsync(space.output(port), 0xff, most_written, space.stream()));
    if (in_place) {
        BENCH_CUDA(cudaMemcpyAsync(space.output(0), in[1], space.bytes(), cudaMemcpyDeviceToDevice,
                                   space.stream()));
        in[1] = space.output(0);
    }
}

void* trial::output(std::size_t port) const
{
    return static_cast<char*>(space.output(port % 2)) + port / 2 * (space.bytes() / 2);
}

bool trial::wants(std::size_t port) const
{
    return wanted.empty() || std::count(wanted.begin(), wanted.end(), port) > 0;
}

double trial::seconds(const std::function<void()>& launch) const
{
    // An event takes about as long as a small job does, and a pause of the host far longer.
    const int together = results() * task.hop() <= 1 << 20 ? 250 : 1;
    return space.seconds([&] {
        for (int i = 0; i < together; ++i)
            launch();
    }) / together;
}

void trial::verify(const std::vector<sample_type>& ports, double extra_relative_error) const
{
    for (std::size_t port = 0; port < ports.size(); ++port)
        if (wants(port) && has_nan(output(port), ports[port], results()))
            throw std::runtime_error("some result is NaN or was not written");
    // Neighbours as well, since an odd window gives each another alignment.
    const std::uint64_t last = results() - 1, bins = task.opts.vlen;
    std::set<std::uint64_t> sampled{0, last / 3 * 2, last};
    for (std::uint64_t next = 0; next < (task.elementwise() ? 64 : 4); ++next)
        sampled.insert(std::min(last / 7 + next, last));
    for (const std::uint64_t result : sampled) {
        const std::vector<answer> right =
            expected(task, samples, result / bins * bins * task.hop() + result % bins);
        for (std::size_t port = 0; port < ports.size(); ++port) {
            if (!wants(port))
                continue;
            const std::size_t size = size_of(ports[port]);
            alignas(double) std::array<char, 16> got{};
            space.fetch(got.data(), static_cast<char*>(output(port)) + result * size, size);
            require_answer(task, right.at(port), got.data(), ports[port], extra_relative_error);
        }
    }
}

figures trial::rates(double time, const std::vector<sample_type>& ports) const
{
    const double read = static_cast<double>(results() * task.hop() * task.sample_bytes());
    double written = 0;
    for (const sample_type type : ports)
        written += static_cast<double>(results() * size_of(type));
    return {{"gbps", read / time / 1e9}, {"total_gbps", (read + written) / time / 1e9}};
}

figures trial::run_ours() const
{
    const reducer ours(task.reduction, task.window, task.opts);
    reducer::outputs out{};
    std::vector<sample_type> ports;
    for (const port_info& port : ours.ports()) {
        if (results() * size_of(port.type) > space.bytes())
            throw std::logic_error("the results do not fit the workspace");
        out.at(ports.size()) = wants(ports.size()) ? output(ports.size()) : nullptr;
        ports.push_back(port.type);
    }
    const cuda_memory scratch = device_memory(ours.scratch_bytes(windows));
    const double time = seconds([&] { ours.run(in, out, windows, scratch.get(), space.stream()); });
    verify(ports);
    return rates(time, ports);
}

} // namespace bench

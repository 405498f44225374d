// SPDX-License-Identifier: GPL-3.0-or-later
// Spectrometers, and correlators of every pair of inputs.
#include "common/arrays.h"
#include "flowgraph/graph.h"

namespace bench {
namespace {

/// 0.65 ms at 100 MS/s, which is shorter than most correlators integrate for.
constexpr std::uint64_t matrix_window = 1 << 16;
constexpr int antennas = 8;

figures run_whole(const job& task)
{
    // The stock FFT is at its best behind a source of whole frames.
    const bool frames = is_stock(task.opts.backend) && task.has_fft();
    graph flow;
    flow.add_job(task, make_sources(task, {}, frames ? fft_size : task.item_samples()));
    if (task.opts.backend == "auto")
        return flow.throughput();
    return flow.mean_throughput(task.has_fft() ? 1 : 0.5);
}

/// A dot_product for each pair of a covariance's inputs.
figures run_pair_by_pair(const job& task)
{
    graph flow;
    const sources inputs = make_sources(task);
    const job pair = on_backend(task.opts.backend, "dot_product", task.opts.dtype, task.window);
    for (std::size_t i = 0; i < inputs.size(); ++i)
        for (std::size_t j = 0; j <= i; ++j)
            flow.add_job(pair, {inputs[i], inputs[j]});
    figures result = flow.mean_throughput(0.5);
    result["gbps"] = result["msps"] * double(task.sample_bytes()) / 1e3;
    return result;
}

void add_case(suite& cases, const char* section, const std::string& name, const std::string& who,
              job task)
{
    // As users have it, with all that the CPU would need to take over.
    task.opts.backend = who == "cuda" ? "auto" : who;
    cases.push_back({section, name, who, [=] { return run_whole(task); }});
}

void add_spectrometers(suite& cases, const std::string& backend)
{
    for (const std::string dtype : {"fc32", "sc16"}) {
        const auto add = [&](std::string name, const auto& change) {
            name.append(" ").append(dtype);
            job task("spectrum", dtype, spectrum_frames);
            change(task.opts);
            for (const std::string& who : {backend, std::string("cpu")})
                add_case(cases, "spectrometer", name, who, task);
        };
        add("half overlap", [](auto& opts) { opts.overlap = 0.5; });
        add("4 taps", [](auto& opts) { opts.taps_per_bin = 4; });
        add("8 taps", [](auto& opts) { opts.taps_per_bin = 8; });
        add("kurtosis", [](auto& opts) { opts.kurtosis = true; });
    }
}

} // namespace

job fx_correlator()
{
    job correlator("cross_spectrum", "fc32", spectrum_frames);
    correlator.opts.inputs = antennas;
    correlator.opts.taps_per_bin = 4;
    return correlator;
}

void add_arrays(suite& cases, const std::string& backend)
{
    add_spectrometers(cases, backend);
    for (const int ports : {2, 3, 4, 8, 16})
        for (const std::string& who : contenders(backend))
            if (!is_stock(who) || ports == 4 || ports == antennas)
                add_case(cases, "pairs", "fc32 ports " + std::to_string(ports), who,
                         covariance_of("fc32", ports, matrix_window, false));
    for (const int bins : {1, 64})
        for (const int inputs : {16, 32, 64, 128, 256}) {
            job task = covariance_of("sc8", inputs, matrix_window, true);
            task.opts.vlen = bins;
            add_case(cases, "pairs", "sc8 x" + std::to_string(bins) + " " + std::to_string(inputs),
                     backend, task);
        }

    for (const std::string& who : contenders(backend))
        add_case(cases, "fx", "8 inputs, 4 taps fc32", who, fx_correlator());
}

void add_cpu_arrays(suite& cases)
{
    job task = covariance_of("fc32", antennas, matrix_window, false);
    task.opts.backend = "cpu";
    add_case(cases, "host_pairs", "fc32 ports 8", "cpu", task);
    cases.push_back(
        {"host_pairs", "fc32 ports 8", "cpu_dot_products", [=] { return run_pair_by_pair(task); }});
    for (const char* who : {"cpu", stock_large}) {
        add_case(cases, "host_heavy", "cross_spectrum of 8", who, fx_correlator());
        add_case(cases, "host_heavy", "covariance of 8", who, task);
    }
}

} // namespace bench

// SPDX-License-Identifier: GPL-3.0-or-later
// Each job as a user would build it from GNU Radio's own blocks.
#include "flowgraph/graph.h"

#include <gnuradio/blocks/add_blk.h>
#include <gnuradio/blocks/complex_to_mag.h>
#include <gnuradio/blocks/complex_to_mag_squared.h>
#include <gnuradio/blocks/delay.h>
#include <gnuradio/blocks/divide.h>
#include <gnuradio/blocks/integrate.h>
#include <gnuradio/blocks/interleaved_char_to_complex.h>
#include <gnuradio/blocks/interleaved_short_to_complex.h>
#include <gnuradio/blocks/max_blk.h>
#include <gnuradio/blocks/min_blk.h>
#include <gnuradio/blocks/moving_average.h>
#include <gnuradio/blocks/multiply.h>
#include <gnuradio/blocks/multiply_conjugate_cc.h>
#include <gnuradio/blocks/multiply_const.h>
#include <gnuradio/blocks/multiply_const_v.h>
#include <gnuradio/blocks/stream_to_vector.h>
#include <gnuradio/blocks/sub.h>
#include <gnuradio/blocks/threshold_ff.h>
#include <gnuradio/blocks/transcendental.h>
#include <gnuradio/blocks/vector_to_stream.h>
#include <gnuradio/fft/fft_v.h>
#include <gnuradio/fft/window.h>
#include <gnuradio/filter/fft_filter_ccc.h>

#include <map>
#include <numeric>
#include <stdexcept>

namespace bench {
namespace {

using namespace gr::blocks;

/// The pieces that the chains are made of. Each takes complex floats unless it says otherwise.
struct pieces {
    graph& flow;
    int window;

    wire sum(const wire& x) const { return flow.stock(integrate_cc::make(window), {x}); }
    wire real_sum(const wire& x) const { return flow.stock(integrate_ff::make(window), {x}); }
    wire magnitude(const wire& x) const { return flow.stock(complex_to_mag::make(), {x}); }
    wire squared(const wire& x) const { return flow.stock(complex_to_mag_squared::make(), {x}); }
    wire difference(const wire& a, const wire& b) const
    {
        return flow.stock(sub_cc::make(), {a, b});
    }

    // These follow the sums, and run too slowly to need large buffers.
    wire mean(const wire& total) const
    {
        return flow.add(multiply_const_cc::make(1.0F / window), {total});
    }
    wire real_over(const wire& x, int divisor) const
    {
        return flow.add(multiply_const_ff::make(1.0F / divisor), {x});
    }
    wire root(const wire& x) const { return flow.add(transcendental::make("sqrt"), {x}); }

    wire deviation(const wire& x, const wire& total) const
    {
        const wire of_mean = real_over(flow.add(complex_to_mag_squared::make(), {total}), window);
        const wire spread = flow.add(sub_ff::make(), {real_sum(squared(x)), of_mean});
        return root(real_over(spread, window - 1));
    }

    wire relative_error(const wire& a, const wire& b) const
    {
        const wire larger = flow.stock(max_ff::make(1), {magnitude(a), magnitude(b)});
        const wire term = flow.stock(divide_ff::make(), {magnitude(difference(a, b)), larger});
        return real_over(real_sum(term), window);
    }

    wire evm(const wire& a, const wire& b) const
    {
        return root(flow.add(divide_ff::make(),
                             {real_sum(squared(difference(a, b))), real_sum(squared(b))}));
    }

    wire dot_product(const job& task, const wire& a, const wire& b) const
    {
        if (task.opts.taps) {
            std::vector<gr_complex> conjugates;
            for (const std::complex<double>& tap : *task.opts.taps)
                conjugates.emplace_back(std::conj(tap));
            const wire rows = flow.stock(stream_to_vector::make(sizeof(gr_complex), window), {a});
            const wire products = flow.stock(multiply_const_vcc::make(conjugates), {rows});
            return sum(flow.stock(vector_to_stream::make(sizeof(gr_complex), window), {products}));
        }
        return sum(flow.stock(multiply_conjugate_cc::make(), {a, b}));
    }

    std::vector<wire> min_max(const wire& x) const
    {
        const wire rows = flow.stock(stream_to_vector::make(sizeof(float), window), {magnitude(x)});
        return {flow.add(min_ff::make(window), {rows}), flow.add(max_ff::make(window), {rows})};
    }

    /// 1 where a real value is at least `level`.
    wire reaches(const wire& x, double level) const
    {
        const float below = std::nextafter(static_cast<float>(level), 0.0F);
        return flow.stock(threshold_ff::make(static_cast<float>(level), below), {x});
    }

    wire clip_count(const wire& x, double low, double high) const
    {
        const wire values = flow.stock(vector_to_stream::make(sizeof(float), 2), {x});
        const wire negated = flow.stock(multiply_const_ff::make(-1), {values});
        const wire clipped =
            flow.stock(add_ff::make(), {reaches(values, high), reaches(negated, -low)});
        return flow.add(integrate_ff::make(2 * window), {clipped});
    }

    /// Takes samples, or vectors of `fft_size`.
    wire spectrum(wire frames) const
    {
        if (frames.block->output_signature()->sizeof_stream_item(0) == sizeof(gr_complex))
            frames = flow.stock(stream_to_vector::make(sizeof(gr_complex), fft_size), {frames});
        const std::vector<float> taper = gr::fft::window::hann(fft_size);
        const double gain = std::accumulate(taper.begin(), taper.end(), 0.0);
        const wire bins =
            flow.stock(gr::fft::fft_v<gr_complex, true>::make(fft_size, taper, true), {frames});
        const wire power = flow.stock(complex_to_mag_squared::make(fft_size), {bins});
        const wire total = flow.stock(integrate_ff::make(window, fft_size), {power});
        return flow.add(
            multiply_const_ff::make(static_cast<float>(1 / (gain * gain * window)), fft_size),
            {total});
    }
};

std::vector<wire> real_chain(const pieces& make, const job& task, const std::vector<wire>& inputs)
{
    if (task.reduction == "sum")
        return {make.real_sum(inputs[0])};
    if (task.reduction == "dot_product")
        return {make.real_sum(make.flow.stock(multiply_ff::make(), inputs))};
    if (task.reduction == "power")
        return {make.real_over(
            make.real_sum(make.flow.stock(multiply_ff::make(), {inputs[0], inputs[0]})),
            make.window)};
    if (task.reduction == "min_every")
        return {make.flow.stock(min_ff::make(1), inputs)};
    if (task.reduction == "max_every")
        return {make.flow.stock(max_ff::make(1), inputs)};
    throw std::logic_error("no stock chain for " + task.label());
}

wire moving_chain(const pieces& make, const job& task, wire x)
{
    // By default it adds the whole window up afresh every 4,096 items, which is slower.
    constexpr int run = 1 << 16;
    const bool complex = task.type(0) == sample_type::fc32, power = task.reduction == "power";
    if (complex && !power)
        return make.flow.stock(moving_average_cc::make(make.window, 1, run), {x});
    if (power)
        x = complex ? make.squared(x) : make.flow.stock(multiply_ff::make(), {x, x});
    return make.flow.stock(
        moving_average_ff::make(make.window, power ? 1.0F / make.window : 1, run), {x});
}

/// |c|^2 of each template, with no normalising and no search for the peak.
std::vector<wire> filter_bank(const pieces& make, const job& task, const wire& x)
{
    std::vector<wire> outputs;
    for (const gr::cureduce::tap_list& row : task.opts.templates.value()) {
        std::vector<gr_complex> taps;
        for (auto value = row.rbegin(); value != row.rend(); ++value)
            taps.emplace_back(std::conj(*value));
        outputs.push_back(
            make.squared(make.flow.stock(gr::filter::fft_filter_ccc::make(1, taps), {x})));
    }
    return outputs;
}

/// The spectra of a polyphase filter bank, from vectors of `fft_size`.
wire polyphase(graph& flow, const wire& frames, std::size_t taps)
{
    const std::vector<float> taper = gr::fft::window::hann(int(fft_size * taps));
    std::vector<gr_complex> weights;
    for (std::size_t n = 0; n < taper.size(); ++n) {
        const double angle = M_PI * ((double(n) + 0.5) / fft_size - double(taps) / 2);
        weights.emplace_back(taper[n] * std::sin(angle) / angle);
    }
    const gr_complex gain = std::accumulate(weights.begin(), weights.end(), gr_complex());
    for (gr_complex& weight : weights)
        weight /= gain;

    std::vector<wire> weighted;
    for (auto first = weights.begin(); first != weights.end(); first += fft_size) {
        const int back = int(taps - 1 - weighted.size());
        const wire piece =
            back == 0 ? frames
                      : flow.stock(delay::make(fft_size * sizeof(gr_complex), back), {frames});
        weighted.push_back(
            flow.stock(multiply_const_vcc::make({first, first + fft_size}), {piece}));
    }
    return flow.stock(gr::fft::fft_v<gr_complex, true>::make(fft_size, {}, true),
                      {flow.stock(add_cc::make(fft_size), weighted)});
}

/// A port for each pair j <= i.
std::vector<wire> all_pairs(graph& flow, const job& task, std::vector<wire> inputs)
{
    const std::size_t bins = task.has_fft() ? fft_size : 1;
    for (std::size_t i = 0; i < inputs.size() && task.has_fft(); ++i)
        inputs[i] = polyphase(flow, inputs[i], task.opts.taps_per_bin);
    std::vector<wire> outputs;
    for (std::size_t i = 0; i < inputs.size(); ++i)
        for (std::size_t j = 0; j <= i; ++j) {
            const wire terms =
                flow.stock(multiply_conjugate_cc::make(bins), {inputs[i], inputs[j]});
            const wire total = flow.stock(integrate_cc::make(int(task.window), bins), {terms});
            outputs.push_back(flow.add(multiply_const_cc::make(1.0F / task.window, bins), {total}));
        }
    return outputs;
}

struct chain_input {
    pieces make;
    const job& task;
    wire a;
    wire b;
};

using wires = std::vector<wire>;

const std::map<std::string, wires (*)(const chain_input&)> complex_chains{
    {"sum", [](const chain_input& in) { return wires{in.make.sum(in.a)}; }},
    {"mean", [](const chain_input& in) { return wires{in.make.mean(in.make.sum(in.a))}; }},
    {"stddev",
     [](const chain_input& in) { return wires{in.make.deviation(in.a, in.make.sum(in.a))}; }},
    {"mean_stddev",
     [](const chain_input& in) {
         const wire total = in.make.sum(in.a);
         return wires{in.make.mean(total), in.make.deviation(in.a, total)};
     }},
    {"dot_product",
     [](const chain_input& in) { return wires{in.make.dot_product(in.task, in.a, in.b)}; }},
    {"relative_error",
     [](const chain_input& in) { return wires{in.make.relative_error(in.a, in.b)}; }},
    {"power",
     [](const chain_input& in) {
         return wires{in.make.real_over(in.make.real_sum(in.make.squared(in.a)), in.make.window)};
     }},
    {"min_max", [](const chain_input& in) { return in.make.min_max(in.a); }},
    {"clip_count",
     [](const chain_input& in) {
         return wires{
             in.make.clip_count(in.a, in.task.opts.low.value(), in.task.opts.high.value())};
     }},
    {"evm", [](const chain_input& in) { return wires{in.make.evm(in.a, in.b)}; }},
    {"spectrum", [](const chain_input& in) { return wires{in.make.spectrum(in.a)}; }},
};

} // namespace

bool has_stock_chain(const job& task)
{
    return task.elementwise() || complex_chains.count(task.reduction) > 0;
}

std::vector<wire> stock_chain(graph& flow, const job& task, const std::vector<wire>& inputs)
{
    const pieces make{flow, static_cast<int>(task.window)};
    if (task.opts.templates)
        return filter_bank(make, task, inputs[0]);
    if (task.is_matrix())
        return all_pairs(flow, task, inputs);
    if (task.opts.hop)
        return {moving_chain(make, task, inputs[0])};
    if (task.type(0) == sample_type::f32)
        return real_chain(make, task, inputs);
    std::vector<wire> floats = inputs;
    for (wire& input : floats) {
        if (task.type(0) == sample_type::sc16)
            input = flow.stock(interleaved_short_to_complex::make(true), {input});
        else if (task.type(0) == sample_type::sc8)
            input = flow.stock(interleaved_char_to_complex::make(true), {input});
    }
    return complex_chains.at(task.reduction)({make, task, floats.front(), floats.back()});
}

} // namespace bench

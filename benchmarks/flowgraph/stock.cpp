// SPDX-License-Identifier: GPL-3.0-or-later
// Each job as a user would build it from GNU Radio's own blocks.
#include "flowgraph/graph.h"

#include <gnuradio/blocks/add_blk.h>
#include <gnuradio/blocks/complex_to_mag.h>
#include <gnuradio/blocks/complex_to_mag_squared.h>
#include <gnuradio/blocks/divide.h>
#include <gnuradio/blocks/integrate.h>
#include <gnuradio/blocks/interleaved_short_to_complex.h>
#include <gnuradio/blocks/max_blk.h>
#include <gnuradio/blocks/min_blk.h>
#include <gnuradio/blocks/multiply.h>
#include <gnuradio/blocks/multiply_conjugate_cc.h>
#include <gnuradio/blocks/multiply_const.h>
#include <gnuradio/blocks/stream_to_vector.h>
#include <gnuradio/blocks/sub.h>
#include <gnuradio/blocks/threshold_ff.h>
#include <gnuradio/blocks/transcendental.h>
#include <gnuradio/blocks/vector_to_stream.h>
#include <gnuradio/fft/fft_v.h>
#include <gnuradio/fft/window.h>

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

    /// Takes vectors of `fft_size`.
    wire spectrum(const wire& frames) const
    {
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
    if (task.reduction == "max_every")
        return {make.flow.stock(max_ff::make(1), inputs)};
    throw std::logic_error("no stock chain for " + task.label());
}

std::vector<wire> complex_chain(const pieces& make, const job& task, const wire& a, const wire& b)
{
    const std::string& name = task.reduction;
    if (name == "sum")
        return {make.sum(a)};
    if (name == "mean")
        return {make.mean(make.sum(a))};
    if (name == "stddev")
        return {make.deviation(a, make.sum(a))};
    if (name == "mean_stddev") {
        const wire total = make.sum(a);
        return {make.mean(total), make.deviation(a, total)};
    }
    if (name == "dot_product")
        return {make.sum(make.flow.stock(multiply_conjugate_cc::make(), {a, b}))};
    if (name == "relative_error")
        return {make.relative_error(a, b)};
    if (name == "power")
        return {make.real_over(make.real_sum(make.squared(a)), make.window)};
    if (name == "min_max")
        return make.min_max(a);
    if (name == "clip_count")
        return {make.clip_count(a, task.opts.low.value(), task.opts.high.value())};
    if (name == "evm")
        return {make.evm(a, b)};
    if (name == "spectrum")
        return {make.spectrum(a)};
    throw std::logic_error("no stock chain for " + task.label());
}

} // namespace

std::vector<wire> stock_chain(graph& flow, const job& task, const std::vector<wire>& inputs)
{
    const pieces make{flow, static_cast<int>(task.window)};
    if (task.type(0) == sample_type::f32)
        return real_chain(make, task, inputs);
    std::vector<wire> floats = inputs;
    if (task.type(0) == sample_type::sc16)
        for (wire& input : floats)
            input = flow.stock(interleaved_short_to_complex::make(true), {input});
    return complex_chain(make, task, floats.front(), floats.back());
}

} // namespace bench

// SPDX-License-Identifier: GPL-3.0-or-later
#include "common/job.h"

#include <gnuradio/cureduce/catalog.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

namespace bench {

using namespace gr::cureduce;

namespace {

const reduction_info& entry_of(const std::string& reduction)
{
    for (const reduction_info& entry : reductions())
        if (entry.name == reduction)
            return entry;
    throw std::logic_error("no reduction is called " + reduction);
}

double norm_of(const job& task, const totals& sums)
{
    const bool alone = task.reduction == "norm";
    const double n = task.opts.average ? sums.sum[totals::count] : 1;
    if (task.opts.order == 1)
        return sums.sum[alone ? totals::a_size : totals::error_size] / n;
    if (task.opts.order > 2)
        return sums.most[alone ? totals::high_size : totals::error];
    const double squares = sums.sum[alone ? totals::a_power : totals::error_power] / n;
    return task.opts.squared ? squares : std::sqrt(squares);
}

} // namespace

bool takes(const std::string& reduction, const std::string& option)
{
    return entry_of(reduction).find(option) != nullptr;
}

job::job(std::string reduction_name, const std::string& dtype, std::uint64_t window_items)
    : reduction(std::move(reduction_name)), window(elementwise() ? 1 : window_items)
{
    opts.dtype = dtype;
    if (reduction == "clip_count") {
        opts.low = clip_low * full_scale(part_of(type(0)));
        opts.high = clip_high * full_scale(part_of(type(0)));
    }
}

int job::inputs() const
{
    if (elementwise())
        return 2;
    if (is_matrix())
        return opts.interleaved ? 1 : static_cast<int>(opts.inputs);
    return opts.taps ? 1 : static_cast<int>(entry_of(reduction).inputs.size());
}

sample_type job::type(int input) const
{
    return parse_sample_type(input == 0 || opts.dtype_b.empty() ? opts.dtype : opts.dtype_b);
}

std::size_t job::item_samples() const { return opts.vlen * (opts.interleaved ? opts.inputs : 1); }

std::uint64_t job::row_items() const
{
    return has_fft() ? fft_size - std::lrint(opts.overlap * fft_size) : 1;
}

std::size_t job::sample_bytes() const
{
    if (is_matrix())
        return size_of(type(0)) * opts.vlen * opts.inputs;
    return size_of(type(0)) + (inputs() == 2 ? size_of(type(1)) : 0);
}

bool job::elementwise() const { return !takes(reduction, "window"); }

std::string job::label() const { return reduction + " " + opts.dtype; }

answer expected(const job& task, const totals& sums, std::size_t port)
{
    // The reference adds in plain double, so it is good to about this share of the terms' size.
    constexpr double summed = 1e-10;
    const std::string& name = task.reduction;
    const double* sum = sums.sum;
    const double n = sum[totals::count];
    const std::complex<double> total(sum[totals::a_re], sum[totals::a_im]);
    const double rms = std::sqrt(sum[totals::a_power] / n);
    const auto relative = [](double value, double share) { return answer{value, value * share}; };

    if (name == "sum")
        return {total, summed * rms * n};
    if (name == "mean" || (name == "mean_stddev" && port == 0))
        return {total / n, summed * rms};
    if (name == "stddev" || name == "mean_stddev") {
        // The reference cancels where a short window's samples are nearly equal.
        const double spread = std::max(0.0, sum[totals::a_power] - std::norm(total) / n);
        return {std::sqrt(spread / (n - task.opts.ddof)), 1e-7 * rms};
    }
    if (name == "dot_product") {
        const double sign = task.opts.conjugate ? -1 : 1;
        const std::complex<double> dot(sum[totals::re_re] - sign * sum[totals::im_im],
                                       sum[totals::im_re] + sign * sum[totals::re_im]);
        const double norms = std::sqrt(sum[totals::a_power] * sum[totals::b_power]);
        return task.opts.normalize ? answer{dot / norms, summed} : answer{dot, summed * norms};
    }
    if (name == "relative_error")
        return relative(
            task.opts.worst ? sums.most[totals::relative] : sum[totals::relative_error] / n, 1e-6);
    if (name == "norm" || name == "distance")
        return relative(norm_of(task, sums), summed);
    if (name == "zero_crossings") // b must be the sample before a
        return {sum[totals::opposed], 0};
    if (name == "power")
        return relative(rms * rms, summed);
    if (name == "min_max" && !is_complex(task.type(0)) && !task.opts.absolute)
        return {port == 0 ? -sums.most[totals::low] : sums.most[totals::high], 0};
    if (name == "min_max")
        return relative(port == 0 ? -sums.most[totals::low_size] : sums.most[totals::high_size],
                        summed);
    if (name == "clip_count")
        return {task.opts.inside ? n - sum[totals::clipped] : sum[totals::clipped], 0};
    if (name == "evm")
        return relative(std::sqrt(sum[totals::error_power] / sum[totals::b_power]), summed);
    if (name == "min_every")
        return {std::min(sum[totals::a_re], sum[totals::b_re]), 0};
    if (name == "max_every")
        return {std::max(sum[totals::a_re], sum[totals::b_re]), 0};
    throw no_formula(name);
}

void require_close(std::complex<double> got, const answer& want, const std::string& what)
{
    if (std::abs(got - want.value) <= want.slack)
        return;
    std::ostringstream message;
    message.precision(10);
    message << "wrong answer: " << what << " is " << got << ", not " << want.value;
    throw std::runtime_error(message.str());
}

void require_answer(const job& task, const totals& sums, std::size_t port, const void* got,
                    sample_type out, double extra_relative_error)
{
    const answer unscaled = expected(task, sums, port);
    const double factor = std::ldexp(1.0, -static_cast<int>(task.opts.scale));
    answer want{unscaled.value * factor, unscaled.slack * factor};
    want.slack += std::abs(want.value) * extra_relative_error;
    if (!is_float(out))
        want.slack += is_complex(out) ? std::sqrt(0.5) : 0.5;
    else if (part_of(out) == sample_type::f32)
        want.slack += std::abs(want.value) * 0x1p-23;
    const sample value = view_of(got, out)[0];
    require_close({value.re, value.im}, want, "port " + std::to_string(port));
}

} // namespace bench

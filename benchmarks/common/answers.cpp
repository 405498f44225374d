// SPDX-License-Identifier: GPL-3.0-or-later
// The oracle takes a tenth of a microsecond a sample, which is too slow for a gibibyte. The streams
// repeat, so it is given a long window's few distinct pieces, and their answers are added up here.
#include "common/answers.h"

#include "tests/cpp/oracle.h"

#include <algorithm>
#include <array>
#include <map>
#include <sstream>
#include <stdexcept>

namespace bench {
namespace {

namespace test = gr::cureduce::test;
using answers = std::vector<answer>;

/// `count` samples of one bin, as the oracle takes them.
test::samples gather(const pattern& stream, std::uint64_t first, std::uint64_t stride,
                     std::uint64_t count)
{
    test::samples made{stream.type, is_float(stream.type) ? float_exponent : 0, {}};
    const double units_in_one = std::ldexp(1.0, -made.exponent);
    const bool has_q = is_complex(stream.type);
    for (std::uint64_t i = 0; i < count; ++i) {
        const std::complex<double> sample = stream[first + i * stride] * units_in_one;
        made.units.push_back(static_cast<std::int64_t>(sample.real()));
        if (has_q)
            made.units.push_back(static_cast<std::int64_t>(sample.imag()));
    }
    return made;
}

answers by_oracle(const job& task, const streams& inputs, std::uint64_t first, std::uint64_t count)
{
    gr::cureduce::reduction_options one_window = task.opts;
    one_window.vlen = 1;
    one_window.hop.reset();
    one_window.quantiles.emplace();
    // So many crossings lie between one sample more.
    const std::uint64_t length = count + (task.reduction == "zero_crossings" ? 1 : 0);
    std::vector<test::samples> samples;
    for (const pattern& stream : inputs)
        samples.push_back(gather(stream, first, task.opts.vlen, length));

    answers ports;
    for (const auto& truths : test::oracle(task.reduction, length, one_window, samples)) {
        answer& port = ports.emplace_back();
        for (const test::truth& each : truths) {
            port.values.push_back(each.value());
            port.slack = std::max(port.slack, each.tolerance());
        }
    }
    return ports;
}

/// For a total or a mean.
answer by_pieces(const job& task, const streams& inputs, std::uint64_t first, std::uint64_t count)
{
    const bool is_mean = task.opts.average || task.reduction == "mean" ||
                         task.reduction == "power" || task.reduction == "relative_error";
    const pattern &a = inputs.front(), &b = inputs.back();
    std::map<std::array<std::uint64_t, 3>, answer> seen;
    answer whole;
    for (std::uint64_t done = 0; done < count;) {
        const std::uint64_t start = first + done * task.opts.vlen;
        const std::uint64_t room =
            std::min({count - done, a.left_in_ring(start), b.left_in_ring(start)});
        const std::uint64_t length = std::min(room, a.period), covered = room - room % length;
        answer& piece = seen[{a.offset(start), b.offset(start), length}];
        if (piece.values.empty())
            piece = by_oracle(task, inputs, start, length).front();
        const long double weight = static_cast<long double>(covered) / (is_mean ? count : length);
        whole.values.resize(piece.values.size());
        for (std::size_t i = 0; i < piece.values.size(); ++i)
            whole.values[i] += weight * piece.values[i];
        whole.slack += weight * piece.slack;
        done += covered;
    }
    return whole;
}

answer root_of(long double square)
{
    return {{std::sqrt(square)}, test::float_tolerance * std::sqrt(square)};
}

} // namespace

long double answer::size() const
{
    long double squares = 0;
    for (const long double value : values)
        squares += value * value;
    return std::sqrt(squares);
}

answers expected(const job& task, const streams& inputs, std::uint64_t first)
{
    const std::string& name = task.reduction;
    const std::uint64_t n = task.window, period = inputs.front().period;
    if (name == "zero_crossings") // from the sample before the window, if there is one
        return {by_pieces(task, inputs, first > 0 ? first - 1 : 0, first > 0 ? n : n - 1)};
    // An extreme comes within the first period.
    if (n <= period || name == "min_max" || task.opts.worst || task.opts.order > 2)
        return by_oracle(task, inputs, first, std::min(n, period));

    job part = task;
    const auto total_of = [&](const std::string& reduction) {
        part.reduction = reduction;
        return by_pieces(part, inputs, first, n);
    };
    if (name == "stddev" || name == "mean_stddev") {
        const answer mean = total_of("mean");
        const long double variance = total_of("power").values[0] - mean.size() * mean.size();
        const answer deviation = root_of(variance * n / (n - task.opts.ddof));
        return name == "stddev" ? answers{deviation} : answers{mean, deviation};
    }
    if (takes(name, "order") && task.opts.order == 2 && !task.opts.squared) {
        part.opts.squared = true;
        return {root_of(total_of(name).values[0])};
    }
    return {total_of(name)};
}

void require_close(std::complex<double> got, std::complex<double> want, double slack,
                   const std::string& what)
{
    if (std::abs(got - want) <= slack)
        return;
    std::ostringstream message;
    message.precision(15);
    message << "wrong answer: " << what << " is " << got << ", not " << want;
    throw std::runtime_error(message.str());
}

void require_answer(const job& task, const answer& want, const void* got, sample_type out,
                    double extra_relative_error)
{
    const double factor = std::ldexp(1.0, -static_cast<int>(task.opts.scale));
    const double relative = extra_relative_error + (part_of(out) == sample_type::f32 ? 0x1p-23 : 0);
    const double slack = factor * (want.slack + want.size() * relative) + (is_float(out) ? 0 : 0.5);
    for (std::size_t i = 0; i < want.values.size(); ++i)
        require_close(value_at(got, out, i), double(want.values[i] * factor), slack,
                      "value " + std::to_string(i) + " of a result");
}

} // namespace bench

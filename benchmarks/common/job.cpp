// SPDX-License-Identifier: GPL-3.0-or-later
#include "common/job.h"

#include <gnuradio/cureduce/catalog.h>

#include <cmath>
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
        opts.low = -0.25 * full_scale(part_of(type(0)));
        opts.high = 0.75 * full_scale(part_of(type(0)));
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

} // namespace bench

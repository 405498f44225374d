// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/samples.h"
#include "refusal.h"

#include <gnuradio/cureduce/results.h>
#include <gnuradio/cureduce/sample_type.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstring>

namespace gr::cureduce {

namespace {

struct type_row {
    const char* name;
    const char* npp_name;
    const char* numpy_name;
    const char* extension;
    sample_type part;
    std::size_t bytes;
};

using t = sample_type;

/// In the order of sample_type.
constexpr type_row type_rows[] = {
    {"u8", "8u", "uint8", "", t::u8, 1},
    {"s8", "8s", "int8", "", t::s8, 1},
    {"u16", "16u", "uint16", "", t::u16, 2},
    {"s16", "16s", "int16", "", t::s16, 2},
    {"u32", "32u", "uint32", "", t::u32, 4},
    {"s32", "32s", "int32", "", t::s32, 4},
    {"s64", "64s", "int64", "", t::s64, 8},
    {"f32", "32f", "float32", "", t::f32, 4},
    {"f64", "64f", "float64", "", t::f64, 8},
    {"cu8", "", "", "", t::u8, 2},
    {"sc8", "8sc", "", "cs8", t::s8, 2},
    {"sc16", "16sc", "", "cs16", t::s16, 4},
    {"sc32", "32sc", "", "cs32", t::s32, 8},
    {"sc64", "64sc", "", "cs64", t::s64, 16},
    {"fc32", "32fc", "complex64", "cf32", t::f32, 8},
    {"fc64", "64fc", "complex128", "cf64", t::f64, 16},
};

const type_row& row(sample_type type) { return type_rows[static_cast<std::size_t>(type)]; }

double read_part(sample_type part, const std::byte* from)
{
    using namespace kernels;
    return sample_list<u8, s8, u16, s16, u32, s32, s64, f32, f64>::with(part, [&](auto sample) {
        std::memcpy(&sample, from, sizeof sample);
        return double(sample[0]);
    });
}

} // namespace

sample_type parse_sample_type(const std::string& text, const std::string& argument)
{
    std::string lower = text;
    std::transform(text.begin(), text.end(), lower.begin(),
                   [](unsigned char c) { return std::tolower(c); });
    std::vector<std::string> names;
    for (const type_row& r : type_rows) {
        if (!lower.empty() && (lower == r.name || lower == r.npp_name || lower == r.numpy_name ||
                               lower == r.extension))
            return static_cast<sample_type>(names.size());
        names.emplace_back(r.name);
    }
    refuse(argument, text, "the sample types are " + joined(names));
}

std::string name_of(sample_type type) { return row(type).name; }
std::size_t size_of(sample_type type) { return row(type).bytes; }
sample_type part_of(sample_type type) { return row(type).part; }
bool is_complex(sample_type type) { return part_of(type) != type; }
bool is_float(sample_type type) { return part_of(type) == t::f32 || part_of(type) == t::f64; }

std::complex<double> result::value(std::size_t bin) const
{
    require_range("bin", std::int64_t(bin), 0, std::int64_t(vlen) - 1);
    if (bytes.empty())
        return {NAN, is_complex(type) ? NAN : 0};
    const sample_type part = part_of(type);
    const std::byte* from = bytes.data() + bin * size_of(type);
    return {read_part(part, from), is_complex(type) ? read_part(part, from + size_of(part)) : 0};
}

} // namespace gr::cureduce

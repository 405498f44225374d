// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cureduce/api.h>

#include <cstddef>
#include <cstdint>
#include <string>

namespace gr::cureduce {

/// Complex types are I then Q, and the number is the width of one part.
/// `cu8` is offset binary: each byte means byte - 127.5.
enum class sample_type : std::uint8_t {
    u8,
    s8,
    u16,
    s16,
    u32,
    s32,
    s64,
    f32,
    f64,
    cu8,
    sc8,
    sc16,
    sc32,
    sc64,
    fc32,
    fc64,
};

/// Takes a name in any letter case, NPP's spelling (`16sc`), NumPy's (`complex64`) or a file
/// extension (`cs16`). \throws std::invalid_argument naming `argument` and the types that exist
CUREDUCE_API sample_type parse_sample_type(const std::string& text,
                                           const std::string& argument = "dtype");

CUREDUCE_API std::string name_of(sample_type type);
/// Bytes in one sample, both parts of a complex one.
CUREDUCE_API std::size_t size_of(sample_type type);
CUREDUCE_API bool is_complex(sample_type type);
CUREDUCE_API bool is_float(sample_type type);
/// The type of one part of a complex type; a real type is its own.
CUREDUCE_API sample_type part_of(sample_type type);

} // namespace gr::cureduce

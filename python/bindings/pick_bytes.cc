// SPDX-License-Identifier: GPL-3.0-or-later

// Choosing a channel, swapping bytes and widening 24 bits are all one shuffle of 16 bytes. NumPy
// would move each number on its own, at a fraction of the speed at which a cached file is read.

#include "pick_bytes.h"

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <cstring>

namespace py = pybind11;
using namespace pybind11::literals;

namespace gr::cureduce::python {

namespace {

using bytes = std::uint8_t __attribute__((vector_size(16)));
using integers = std::int32_t __attribute__((vector_size(16)));
using floats = float __attribute__((vector_size(16)));
constexpr std::size_t width = sizeof(bytes);

/// Each step reads and writes 16 bytes, however few it moves on.
#ifdef __x86_64__
__attribute__((target_clones("ssse3", "default")))
#endif
void shuffle(const std::uint8_t* in, std::size_t in_step, bytes order, bool is_24_bits,
             std::uint8_t* out, std::size_t out_step, std::size_t steps)
{
    for (; steps > 0; --steps, in += in_step, out += out_step) {
        bytes stored, picked;
        std::memcpy(&stored, in, width);
#ifdef __clang__
        picked = __builtin_shufflevector(stored, order);
#else
        picked = __builtin_shuffle(stored, order);
#endif
        if (is_24_bits)
            picked = bytes(__builtin_convertvector(integers(picked) >> 8, floats));
        std::memcpy(out, &picked, width);
    }
}

void pick_bytes(const py::array_t<std::uint8_t, 0>& samples,
                const std::vector<std::uint8_t>& places, bool is_24_bits,
                py::array_t<std::uint8_t, py::array::c_style> out)
{
    const std::size_t count = samples.shape(0), size = samples.shape(1), each = places.size();
    if (count == 0)
        return;
    if (size > width || each == 0 || each > width || std::size_t(out.size()) != count * each ||
        (size > 1 && samples.strides(1) != 1) || samples.strides(0) < py::ssize_t(size))
        throw std::invalid_argument(
            "pick_bytes takes rows of at most 16 bytes, and as many to fill");
    const std::size_t stride = samples.strides(0);
    const std::size_t together = std::min((width - size) / stride + 1, width / each);
    bytes order{};
    for (std::size_t i = 0; i < together * each; ++i)
        order[i] = std::uint8_t(i / each * stride + places[i % each]);

    const std::uint8_t* from = samples.data();
    std::uint8_t* to = out.mutable_data();
    const py::gil_scoped_release unlocked;
    // The last few rows go through a copy, so that nothing beyond either array is touched.
    const std::size_t steps = (count - std::min(count, width)) / together;
    shuffle(from, together * stride, order, is_24_bits, to, together * each, steps);
    for (std::size_t row = steps * together; row < count; ++row) {
        std::uint8_t padded[width] = {};
        std::memcpy(padded, from + row * stride, size);
        shuffle(padded, 0, order, is_24_bits, padded, 0, 1);
        std::memcpy(to + row * each, padded, each);
    }
}

} // namespace

void bind_pick_bytes(py::module_& module)
{
    module.def("pick_bytes", pick_bytes, "samples"_a.noconvert(), "places"_a, "is_24_bits"_a,
               "out"_a.noconvert(),
               "Fills each row of out with the bytes at those places in a row of samples. With "
               "is_24_bits, the top three of each four bytes then become a float32.");
}

} // namespace gr::cureduce::python

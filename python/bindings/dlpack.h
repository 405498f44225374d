// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <pybind11/pybind11.h>

namespace gr::cureduce::python {

/// Where the tensor of a DLPack capsule starts. The capsule is only borrowed, and releases it.
const std::byte* address_in(const pybind11::handle& capsule);

/// Adds `describe_capsule()` and `device_buffer`, for GPU arrays whose library lends us no memory.
void bind_dlpack(pybind11::module_& module);

} // namespace gr::cureduce::python

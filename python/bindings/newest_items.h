// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <pybind11/pybind11.h>

namespace gr::cureduce::python {

/// Adds `newest_items`, the part of the picture sink that runs in the flowgraph.
void bind_newest_items(pybind11::module_& module);

} // namespace gr::cureduce::python

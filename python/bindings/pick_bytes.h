// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <pybind11/pybind11.h>

namespace gr::cureduce::python {

/// Adds `pick_bytes`, with which the tool takes samples out of a file's bytes.
void bind_pick_bytes(pybind11::module_& module);

} // namespace gr::cureduce::python

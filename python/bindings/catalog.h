// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <pybind11/pybind11.h>

namespace gr::cureduce::python {

/// Adds `reductions()`, from which the generator writes.
void bind_catalog(pybind11::module_& module);

} // namespace gr::cureduce::python

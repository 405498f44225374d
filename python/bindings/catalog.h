// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <pybind11/pybind11.h>

namespace gr::cureduce::python {

template <class Item, class Describe>
pybind11::list listed(const std::vector<Item>& items, Describe describe)
{
    pybind11::list all;
    for (const Item& item : items)
        all.append(describe(item));
    return all;
}

/// Adds what tells of the library and the machine, such as `reductions()` and `devices()`.
void bind_catalog(pybind11::module_& module);

} // namespace gr::cureduce::python

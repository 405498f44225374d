// SPDX-License-Identifier: GPL-3.0-or-later

// The extension behind cureduce.reduce. It needs none of GNU Radio's Python bindings.

#include "arguments.h"
#include "catalog.h"

#include <gnuradio/cureduce/arrays.h>
#include <pybind11/stl.h>

#include <chrono>

namespace py = pybind11;
using namespace pybind11::literals;

namespace gr::cureduce::python {

namespace {

/// A tensor as DLPack lays it out.
struct dlpack_tensor {
    std::byte* data;
    std::int32_t device_kind;
    std::int32_t device;
    std::int32_t dimensions;
    std::uint32_t element_type;
    const std::int64_t* shape;
    const std::int64_t* strides;
    std::uint64_t byte_offset;
};

/// The capsule is only borrowed, so it releases the tensor itself.
const void* address_in(const py::handle& capsule)
{
    const auto* tensor =
        static_cast<dlpack_tensor*>(PyCapsule_GetPointer(capsule.ptr(), "dltensor"));
    if (!tensor)
        throw py::error_already_set();
    return tensor->data + tensor->byte_offset;
}

/// Lets Ctrl-C through. Another thread may hold the GIL for milliseconds, so it seldom asks.
std::function<void()> signal_check()
{
    using clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds interval(50);
    return [=, next = clock::now() + interval]() mutable {
        if (clock::now() < next)
            return;
        const py::gil_scoped_acquire locked;
        if (PyErr_CheckSignals() != 0)
            throw py::error_already_set();
        next = clock::now() + interval;
    };
}

void run_on_host(const array_reduction& self, const std::vector<py::buffer>& in,
                 std::uint64_t items, const std::vector<py::buffer>& out)
{
    std::vector<py::buffer_info> held;
    std::vector<const void*> from;
    std::vector<void*> to;
    from.reserve(in.size());
    to.reserve(out.size());
    for (const py::buffer& each : in)
        from.push_back(held.emplace_back(each.request()).ptr);
    for (const py::buffer& each : out)
        to.push_back(held.emplace_back(each.request(true)).ptr);
    const py::gil_scoped_release unlocked;
    self.run(from, items, to, signal_check());
}

template <class T>
T* as_pointer(std::uintptr_t address)
{
    return reinterpret_cast<T*>(address); // NOLINT(performance-no-int-to-ptr)
}

void run_on_device(const reducer& self, const py::list& capsules,
                   const std::vector<std::uintptr_t>& out, std::uint64_t results,
                   std::uintptr_t scratch, std::uintptr_t stream)
{
    std::vector<const void*> from;
    for (const py::handle capsule : capsules)
        from.push_back(address_in(capsule));
    reducer::outputs to{};
    for (std::size_t p = 0; p < out.size(); ++p)
        to.at(p) = as_pointer<void>(out[p]);
    const py::gil_scoped_release unlocked;
    self.run(from, to, results, as_pointer<void>(scratch), as_pointer<CUstream_st>(stream),
             signal_check());
}

void bind_arrays(py::module_& module)
{
    module.def("type_name", [](const std::string& argument, const py::object& name) {
        return name_of(
            parse_sample_type(std::get<std::string>(value_from("dtype", name)), argument));
    });
    module.def("whole_number", whole_number);
    py::class_<reducer>(module, "reducer")
        .def("holds_memory", &reducer::holds_memory)
        .def("scratch_bytes", &reducer::scratch_bytes)
        .def("run", run_on_device);
    py::class_<array_reduction>(module, "reduction")
        .def(py::init([](const std::string& name, const py::dict& options, std::uint64_t items) {
            const keywords given = keywords_from(options);
            const py::gil_scoped_release unlocked;
            return array_reduction(name, given, items);
        }))
        .def("input_types",
             [](const array_reduction& self) {
                 py::list names;
                 for (const sample_type type : self.input_types())
                     names.append(name_of(type));
                 return names;
             })
        .def("ports",
             [](const array_reduction& self) {
                 py::list all;
                 for (const port_info& port : self.ports())
                     all.append(py::make_tuple(port.name, name_of(port.type), port.vlen));
                 return all;
             })
        .def("results_in", &array_reduction::results_in)
        .def("run", run_on_host)
        .def("on_device",
             py::overload_cast<std::uint64_t>(&array_reduction::on_device, py::const_));
}

} // namespace

} // namespace gr::cureduce::python

PYBIND11_MODULE(_arrays, module)
{
    gr::cureduce::python::bind_arrays(module);
    gr::cureduce::python::bind_catalog(module);
}

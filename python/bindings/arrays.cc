// SPDX-License-Identifier: GPL-3.0-or-later

// The extension behind cureduce.reduce and cureduce.stream. It needs none of GNU Radio's Python
// bindings.

#include "arguments.h"
#include "catalog.h"
#include "dlpack.h"

#include <gnuradio/cureduce/arrays.h>
#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include <chrono>

namespace py = pybind11;
using namespace pybind11::literals;

namespace gr::cureduce::python {

namespace {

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

/// Of a list or tuple of NumPy's arrays.
template <class Pointer>
std::vector<Pointer> addresses_of(const py::sequence& arrays)
{
    std::vector<Pointer> all;
    all.reserve(arrays.size());
    for (const py::handle each : arrays)
        all.push_back(const_cast<void*>(py::reinterpret_borrow<py::array>(each).data()));
    return all;
}

void run_on_host(const array_runner& self, const py::sequence& in, std::uint64_t streams,
                 std::uint64_t items, const py::sequence& out)
{
    const auto from = addresses_of<const void*>(in);
    const auto to = addresses_of<void*>(out);
    const py::gil_scoped_release unlocked;
    self.run(from, streams, items, to, signal_check());
}

/// Gives each port's results in an array like that in `models`. With no inputs it flushes.
py::list push(array_stream& self, const py::sequence& in, std::uint64_t items,
              const py::sequence& models)
{
    const std::uint64_t room = self.room_for(items);
    py::list out;
    for (const py::handle each : models) {
        const auto model = py::reinterpret_borrow<py::array>(each);
        std::vector<py::ssize_t> shape(model.shape(), model.shape() + model.ndim());
        shape[0] = py::ssize_t(room);
        out.append(py::array(model.dtype(), std::move(shape)));
    }
    const auto from = addresses_of<const void*>(in);
    const auto to = addresses_of<void*>(out);
    const std::uint64_t results = [&] {
        const py::gil_scoped_release unlocked;
        return from.empty() ? self.flush(to, signal_check())
                            : self.push(from, items, to, signal_check());
    }();
    for (std::size_t p = 0; p < to.size() && results < room; ++p)
        out[p] = out[p][py::slice(0, py::ssize_t(results), 1)];
    return out;
}

template <class T>
T* as_pointer(std::uintptr_t address)
{
    return reinterpret_cast<T*>(address); // NOLINT(performance-no-int-to-ptr)
}

/// \param steps the bytes from one stream to the next, in each input and then in each output
void run_on_device(const reducer& self, const py::list& capsules,
                   const std::vector<std::uintptr_t>& out, std::uint64_t results,
                   std::uintptr_t scratch, std::uintptr_t queue, std::uint64_t streams,
                   const std::vector<std::size_t>& steps)
{
    std::vector<const std::byte*> from;
    for (const py::handle capsule : capsules)
        from.push_back(address_in(capsule));
    const py::gil_scoped_release unlocked;
    const std::function<void()> between = signal_check();
    std::vector<void*> to(out.size());
    for (std::uint64_t stream = 0; stream < streams; ++stream) {
        for (std::size_t p = 0; p < out.size(); ++p)
            to.at(p) = as_pointer<void>(out[p] + stream * steps.at(from.size() + p));
        self.run(from, to, results, as_pointer<void>(scratch), as_pointer<CUstream_st>(queue),
                 between);
        for (std::size_t i = 0; i < from.size(); ++i)
            from[i] += steps.at(i);
        between();
    }
}

/// An array for each of a box's members, and then how many were forced out.
py::tuple as_columns(const found_boxes& found)
{
    const auto column = [&](auto member) {
        py::array_t<std::decay_t<decltype(box().*member)>> values(py::ssize_t(found.boxes.size()));
        std::transform(found.boxes.begin(), found.boxes.end(), values.mutable_data(),
                       std::mem_fn(member));
        return values;
    };
    const py::dict columns("offset"_a = column(&box::offset), "count"_a = column(&box::count),
                           "low"_a = column(&box::low), "high"_a = column(&box::high),
                           "snr_db"_a = column(&box::snr_db), "power"_a = column(&box::power));
    return py::make_tuple(columns, found.forced_out);
}

py::tuple boxes_on_device(const array_reduction& self, const py::handle& capsule,
                          std::uint64_t items, std::uintptr_t queue)
{
    const std::byte* from = address_in(capsule);
    return as_columns([&] {
        const py::gil_scoped_release unlocked;
        return self.boxes_on_device(from, items, as_pointer<CUstream_st>(queue), signal_check());
    }());
}

void bind_arrays(py::module_& module)
{
    module.def("type_name", [](const std::string& argument, const py::object& name) {
        return name_of(
            parse_sample_type(std::get<std::string>(value_from("dtype", name)), argument));
    });
    module.def("check_keywords", [](const std::string& name, const py::dict& options) {
        array_reduction::check_keywords(name, keywords_from(options));
    });
    // The classes are local, since the package from pip may be loaded beside GNU Radio's.
    py::class_<reducer>(module, "reducer", py::module_local())
        .def("holds_memory", &reducer::holds_memory)
        .def("scratch_bytes", &reducer::scratch_bytes)
        .def("run", run_on_device);
    py::class_<array_reduction>(module, "reduction", py::module_local())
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
        .def("item_samples", &array_reduction::item_samples)
        .def("is_slow_to_start", &array_reduction::is_slow_to_start)
        .def("boxes_on_device", boxes_on_device)
        .def("join",
             [](const array_reduction& self, std::uint64_t items) -> py::object {
                 const std::optional<joined_streams> joined = self.join(items);
                 if (!joined)
                     return py::none();
                 return py::make_tuple(joined->whole, joined->items_each, joined->results_each,
                                       joined->has_same_bits);
             })
        .def("on_device",
             py::overload_cast<std::uint64_t>(&array_reduction::on_device, py::const_));
    py::class_<array_runner>(module, "runner", py::module_local())
        .def(py::init<const array_reduction&>())
        .def("run", run_on_host);
    py::class_<array_stream>(module, "stream", py::module_local())
        .def(py::init<const array_reduction&, bool>(), "chosen"_a, "prefers_gpu"_a = false,
             py::call_guard<py::gil_scoped_release>())
        .def("on_gpu", &array_stream::on_gpu)
        .def("gpu_batches", &array_stream::gpu_batches)
        .def("push", push)
        .def("take_boxes", [](array_stream& self) { return as_columns(self.take_boxes()); })
        .def("reset", &array_stream::reset, py::call_guard<py::gil_scoped_release>());
}

} // namespace

} // namespace gr::cureduce::python

PYBIND11_MODULE(_arrays, module)
{
    gr::cureduce::python::bind_arrays(module);
    gr::cureduce::python::bind_dlpack(module);
    gr::cureduce::python::bind_catalog(module);
}

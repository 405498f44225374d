// SPDX-License-Identifier: GPL-3.0-or-later

#include "arguments.h"
#include "catalog.h"
#include "newest_items.h"
#include "pick_bytes.h"

#include <gnuradio/cureduce/block.h>
#include <pybind11/complex.h>
#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include <cstring>

namespace py = pybind11;
using namespace pybind11::literals;

namespace gr::cureduce::python {

namespace {

/// NumPy has no complex integers, so those become complex doubles.
py::object last(const block& self, const std::variant<int, std::string>& port)
{
    const result newest = std::visit([&](const auto& which) { return self.last(which); }, port);
    const bool complex = is_complex(newest.type);
    py::array values;
    if (newest.bytes.empty() || (complex && !is_float(newest.type))) {
        py::array_t<std::complex<double>> widened(py::ssize_t(newest.vlen));
        for (std::size_t bin = 0; bin < newest.vlen; ++bin)
            widened.mutable_at(bin) = newest.value(bin);
        values = complex ? py::array(widened) : py::array(widened.attr("real").attr("copy")());
    } else {
        const char first = name_of(newest.type).front();
        const char kind = complex ? 'c' : first == 's' ? 'i' : first;
        const py::dtype type(kind + std::to_string(size_of(newest.type)));
        values = py::array(type, std::vector{py::ssize_t(newest.vlen)}, newest.bytes.data());
    }
    return newest.vlen == 1 ? values.attr("item")() : py::object(values);
}

py::dict stats(const block& self)
{
    const statistics s = self.stats();
    return py::dict("items"_a = s.items, "windows"_a = s.windows,
                    "dropped_items"_a = s.dropped_items, "batches"_a = s.batches,
                    "gpu_batches"_a = s.gpu_batches, "fallbacks"_a = s.fallbacks,
                    "skipped_messages"_a = s.skipped_messages, "dropped_tags"_a = s.dropped_tags,
                    "pinned_bytes"_a = s.pinned_bytes, "device_bytes"_a = s.device_bytes,
                    "transfer"_a = s.transfer, "uploaded_bytes"_a = s.uploaded_bytes,
                    "skipped_detections"_a = s.skipped_detections);
}

void set_window(block& self, const py::object& window)
{
    self.set_window(whole_number("window", window));
}

void set_taps(block& self, const py::object& taps) { self.set("taps", value_from("taps", taps)); }

void set_templates(block& self, const py::object& templates)
{
    const option_value rows = value_from("templates", templates);
    const py::gil_scoped_release unlocked; // each template takes an FFT
    self.set("templates", rows);
}

void set_threshold(block& self, const py::object& threshold)
{
    self.set("threshold", value_from("threshold", threshold));
}

void set_min_snr_db(block& self, const py::object& least)
{
    self.set("min_snr_db", value_from("min_snr_db", least));
}

void set_sample_rate(block& self, const py::object& rate)
{
    self.set("sample_rate", value_from("sample_rate", rate));
}

void set_limits(block& self, const py::object& low, const py::object& high)
{
    const auto limit = [](const char* name, const py::object& value) {
        return value.is_none() ? std::nullopt
                               : std::optional(std::get<double>(value_from(name, value)));
    };
    self.set_limits(limit("low", low), limit("high", high));
}

template <auto Setter, class... More>
bool attempt(block& self, const py::object& value, const More&... more)
{
    return self.attempt([&] { Setter(self, value, more...); });
}

void bind_block(py::module_& module)
{
    py::class_<block, gr::block, gr::basic_block, block::sptr>(
        module, "block", "What every block offers. Each method is safe from any thread.")
        .def(py::init([](const std::string& reduction, const py::object& window,
                         const py::dict& options, const py::object& fft_size) {
                 keywords given = keywords_from(options);
                 given.emplace("window", whole_number("window", window));
                 given.emplace("fft_size", whole_number("fft_size", fft_size));
                 const py::gil_scoped_release unlocked; // starting CUDA takes a second or so
                 return block::make(reduction, given);
             }),
             "reduction"_a, "window"_a, "options"_a, "fft_size"_a = 0)
        .def("backend", &block::backend, "'cuda' or 'cpu': what is running now.")
        .def("error", &block::error, "Empty, or why the block stopped.")
        .def("stats", stats, "Counts since the block was made, and its memory and transfer mode.")
        .def("last", last, "port"_a = 0,
             "A port's newest result, by number or name: a number, or an array of vlen. NaN before "
             "the first.")
        .def(
            "ports",
            [](const block& self) {
                return listed(self.ports(), [](const port_info& p) {
                    return py::dict("name"_a = p.name, "type"_a = name_of(p.type),
                                    "vlen"_a = p.vlen);
                });
            },
            "The name, type and vlen of each output.")
        .def("reset", &block::reset, py::call_guard<py::gil_scoped_release>(),
             "Start a new window and clear what is cumulative.")
        .def("window", &block::window, "The window most recently asked for.")
        .def("noise_bandwidth", &block::noise_bandwidth,
             "The equivalent noise bandwidth of a spectrum's bin, in bins.")
        .def("set_window", set_window, "window"_a, "Change the window at its next boundary.")
        .def("set_taps", set_taps, "taps"_a,
             "Replace a dot_product's taps at the next window boundary.")
        .def("set_templates", set_templates, "templates"_a,
             "Replace correlate's templates with others of the same shape, at the next boundary.")
        .def("set_threshold", set_threshold, "threshold"_a,
             "Change correlate's threshold at the next boundary. None stops detections.")
        .def("set_min_snr_db", set_min_snr_db, "min_snr_db"_a,
             "Change the least SNR of detect's boxes when the history ends. None keeps them all.")
        .def("try_set_min_snr_db", attempt<set_min_snr_db>, "min_snr_db"_a,
             "As set_min_snr_db, but a refusal is logged and gives False.")
        .def("set_sample_rate", set_sample_rate, "rate"_a,
             "Change the rate for timestamps, pacing and a density. Buffers keep their size.")
        .def("set_limits", set_limits, "low"_a = py::none(), "high"_a = py::none(),
             "Change clip_count's limits at the next boundary. None is the type's rail.")
        .def("try_set_sample_rate", attempt<set_sample_rate>, "rate"_a,
             "As set_sample_rate, but a refusal is logged and gives False.")
        .def("try_set_limits", attempt<set_limits, py::object>, "low"_a = py::none(),
             "high"_a = py::none(), "As set_limits, but a refusal is logged and gives False.")
        .def(
            "warn_of_fixed",
            [](block& self, const std::string& option, const py::object&) {
                self.warn_of_fixed(option);
            },
            "option"_a, "value"_a, "Companion's callback for a parameter that cannot change.")
        .def("try_set_templates", attempt<set_templates>, "templates"_a,
             "As set_templates, but a refusal is logged and gives False.")
        .def("try_set_threshold", attempt<set_threshold>, "threshold"_a,
             "As set_threshold, but a refusal is logged and gives False.")
        .def("try_set_window", attempt<set_window>, "window"_a,
             "As set_window, but a refusal is logged and gives False.")
        .def("try_set_taps", attempt<set_taps>, "taps"_a,
             "As set_taps, but a refusal is logged and gives False.");
}

} // namespace

} // namespace gr::cureduce::python

PYBIND11_MODULE(_native, module)
{
    py::module_::import("gnuradio.gr"); // registers the base classes
    gr::cureduce::python::bind_block(module);
    gr::cureduce::python::bind_catalog(module);
    gr::cureduce::python::bind_newest_items(module);
    gr::cureduce::python::bind_pick_bytes(module);
}

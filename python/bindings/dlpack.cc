// SPDX-License-Identifier: GPL-3.0-or-later

#include "dlpack.h"

#include <gnuradio/cureduce/arrays.h>
#include <pybind11/stl.h>

namespace py = pybind11;

namespace gr::cureduce::python {

namespace {

constexpr const char* capsule_name = "dltensor";
constexpr std::int32_t cuda_kind = 2;

/// A tensor as DLPack lays it out.
struct dlpack_tensor {
    std::byte* data;
    std::int32_t device_kind;
    std::int32_t device;
    std::int32_t dimensions;
    std::uint8_t element_kind;
    std::uint8_t element_bits;
    std::uint16_t lanes;
    const std::int64_t* shape;
    const std::int64_t* strides; ///< null if it is contiguous
    std::uint64_t byte_offset;
    void* owner;
    void (*release)(dlpack_tensor*);
};

const dlpack_tensor& tensor_in(const py::handle& capsule)
{
    const void* tensor = PyCapsule_GetPointer(capsule.ptr(), capsule_name);
    if (!tensor)
        throw py::error_already_set();
    return *static_cast<const dlpack_tensor*>(tensor);
}

py::tuple describe_capsule(const py::handle& capsule)
{
    const dlpack_tensor& tensor = tensor_in(capsule);
    bool is_contiguous = true;
    std::int64_t inner = 1;
    for (int axis = tensor.dimensions - 1; axis >= 0 && tensor.strides; --axis) {
        is_contiguous &= tensor.shape[axis] == 1 || tensor.strides[axis] == inner;
        inner *= tensor.shape[axis];
    }
    return py::make_tuple(std::uintptr_t(address_in(capsule)),
                          std::vector(tensor.shape, tensor.shape + tensor.dimensions),
                          tensor.element_kind, tensor.element_bits, is_contiguous);
}

struct lent_buffer {
    device_buffer memory;
    std::vector<std::int64_t> shape;
    dlpack_tensor tensor{};
};

py::capsule as_capsule(const device_buffer& memory, const std::vector<std::int64_t>& shape,
                       std::uint8_t kind, std::uint8_t bits)
{
    auto* lent = new lent_buffer{memory, shape};
    const auto release = [](dlpack_tensor* self) { delete static_cast<lent_buffer*>(self->owner); };
    auto* const data = static_cast<std::byte*>(memory.data());
    lent->tensor = {data,
                    cuda_kind,
                    memory.device(),
                    std::int32_t(shape.size()),
                    kind,
                    bits,
                    1,
                    lent->shape.data(),
                    nullptr,
                    0,
                    lent,
                    release};
    // A library that takes the tensor renames the capsule, and releases the tensor itself.
    return py::capsule(&lent->tensor, capsule_name, [](PyObject* capsule) {
        if (PyCapsule_IsValid(capsule, capsule_name) != 0) {
            auto* tensor = static_cast<dlpack_tensor*>(PyCapsule_GetPointer(capsule, capsule_name));
            tensor->release(tensor);
        }
    });
}

} // namespace

const std::byte* address_in(const py::handle& capsule)
{
    const dlpack_tensor& tensor = tensor_in(capsule);
    return tensor.data + tensor.byte_offset;
}

void bind_dlpack(py::module_& module)
{
    module.def("describe_capsule", describe_capsule);
    py::class_<device_buffer>(module, "device_buffer", py::module_local())
        .def(py::init<int, std::size_t>(), py::call_guard<py::gil_scoped_release>())
        .def("address", [](const device_buffer& self) { return std::uintptr_t(self.data()); })
        .def("finish",
             [](const device_buffer& self, const std::optional<py::buffer>& host) {
                 void* const to = host ? host->request(true).ptr : nullptr;
                 const py::gil_scoped_release unlocked;
                 self.finish(to);
             })
        .def("as_capsule", as_capsule);
}

} // namespace gr::cureduce::python

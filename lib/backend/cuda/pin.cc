// SPDX-License-Identifier: GPL-3.0-or-later

#include "resources.h"

#include <map>
#include <mutex>

namespace gr::cureduce::cuda {

namespace {

// Never destroyed, since blocks may outlive static destructors.
std::mutex& counts_mutex = *new std::mutex;
auto& counts = *new std::map<void*, unsigned>;

} // namespace

bool can_pin(int device)
{
    constexpr const char* text = "cudaDeviceGetAttribute(cudaDevAttrHostRegisterSupported)";
    const int status = attempt(text, [&] {
        int supported = 0;
        const cudaError_t asked =
            cudaDeviceGetAttribute(&supported, cudaDevAttrHostRegisterSupported, device);
        return asked == cudaSuccess && !supported ? cudaErrorNotSupported : asked;
    });
    if (status != cudaErrorNotSupported)
        check(text, status);
    return status == cudaSuccess;
}

pin::pin(const void* base, std::size_t bytes, std::shared_ptr<void> owner)
    : d_base(const_cast<void*>(base)), d_owner(std::move(owner))
{
    const std::lock_guard<std::mutex> guard(counts_mutex);
    if (counts.count(d_base) == 0)
        CUREDUCE_CUDA_CALL(
            cudaHostRegister(d_base, bytes, cudaHostRegisterPortable | cudaHostRegisterMapped));
    ++counts[d_base];
}

pin::~pin()
{
    const std::lock_guard<std::mutex> guard(counts_mutex);
    const auto entry = counts.find(d_base);
    if (--entry->second > 0)
        return;
    counts.erase(entry);
    release([&] { cudaHostUnregister(d_base); });
}

} // namespace gr::cureduce::cuda

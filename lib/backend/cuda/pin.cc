// SPDX-License-Identifier: GPL-3.0-or-later

#include "resources.h"

#include <map>
#include <mutex>

namespace gr::cureduce::cuda {

namespace {

struct pin_counts {
    std::mutex mutex;
    std::map<void*, unsigned> by_base;
};

pin_counts& pins()
{
    static auto* const all = new pin_counts; // blocks may outlive static destructors
    return *all;
}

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
    const std::lock_guard<std::mutex> guard(pins().mutex);
    if (pins().by_base.count(d_base) == 0)
        CUREDUCE_CUDA_CALL(
            cudaHostRegister(d_base, bytes, cudaHostRegisterPortable | cudaHostRegisterMapped));
    ++pins().by_base[d_base];
}

pin::~pin()
{
    const std::lock_guard<std::mutex> guard(pins().mutex);
    const auto entry = pins().by_base.find(d_base);
    if (--entry->second > 0)
        return;
    pins().by_base.erase(entry);
    release([&] { cudaHostUnregister(d_base); });
}

} // namespace gr::cureduce::cuda

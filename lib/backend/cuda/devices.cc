// SPDX-License-Identifier: GPL-3.0-or-later

#include "cuda.h"
#include "lib/base/refusal.h"
#include "resources.h"

#include <mutex>

namespace gr::cureduce {

namespace {

int device_count()
{
    int count = 0;
    CUREDUCE_CUDA_CALL(cudaGetDeviceCount(&count));
    static std::once_flag started;
    std::call_once(started, cuda::stop_calls_after_fork);
    return count;
}

device_info describe(int index)
{
    cudaDeviceProp card{};
    CUREDUCE_CUDA_CALL(cudaGetDeviceProperties(&card, index));
    return {index, card.name, card.totalGlobalMem, card.major, card.minor};
}

} // namespace

std::vector<device_info> devices()
{
    std::vector<device_info> found;
    try {
        for (int index = 0, count = device_count(); index < count; ++index)
            found.push_back(describe(index));
    } catch (const gpu_error&) { // NOLINT(bugprone-empty-catch): auto_backend() says why
    }
    return found;
}

backend_choice auto_backend(int device)
{
    try {
        const int count = device_count();
        if (device < 0 || device >= count)
            refuse("device", device,
                   "this machine has " + shown(count) +
                       " CUDA device(s), so it must be from 0 to " + shown(count - 1) +
                       "; cureduce.devices() lists them");
        // Loading any one kernel shows that the context starts and the build suits the card.
        const auto& probe = kernels::family("every").front();
        cuda::on_device(device, [&] { CUREDUCE_CUDA_CALL(probe.load()); });
        static std::once_flag started;
        std::call_once(started, cuda::stop_calls_at_exit);
        return {"cuda", describe(device).name};
    } catch (const gpu_error& failure) {
        const std::string why = failure.what();
        return {"cpu", why.substr(why.find(": ") + 2)};
    }
}

} // namespace gr::cureduce

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/backend/executor.h"

namespace gr::cureduce::cpu {

/// Work is done when its call returns. Kernels take as many threads as the caller's thread_limit
/// allows.
class cpu_queue : public queue
{
public:
    bool on_gpu() const override { return false; }

    backend_memory allocate(std::size_t bytes) override
    {
        const auto owner = std::make_shared<host_buffer>(bytes);
        return {owner, owner->data()};
    }

    void copy(void* to, const void* from, std::size_t bytes) override;
    std::unique_ptr<fft> make_fft(std::uint32_t size, std::uint32_t most_frames) override;
    std::size_t cached_bytes() const override { return 512 << 10; }
};

std::shared_ptr<executor> make_executor(const executor_context& context);

} // namespace gr::cureduce::cpu

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/backend/executor.h"

#include <cstring>
#include <mutex>

namespace gr::cureduce::cpu {

/// FFTW has one planner for the whole process. Where GNU Radio is linked, this is its lock on that.
inline std::mutex* fftw_planner_mutex = nullptr;

std::unique_ptr<fft> make_fft(std::uint32_t size, std::uint32_t most_frames);

/// Works on the caller's thread.
class cpu_queue : public queue
{
public:
    bool on_gpu() const override { return false; }

    backend_memory allocate(std::size_t bytes) override
    {
        const auto owner = std::make_shared<host_buffer>(bytes);
        return {owner, owner->data()};
    }

    void copy(void* to, const void* from, std::size_t bytes) override
    {
        std::memcpy(to, from, bytes);
    }

    std::unique_ptr<fft> make_fft(std::uint32_t size, std::uint32_t most_frames) override
    {
        return cpu::make_fft(size, most_frames);
    }
};

std::shared_ptr<executor> make_executor(const executor_context& context);

} // namespace gr::cureduce::cpu

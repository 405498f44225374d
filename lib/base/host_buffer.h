// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <volk/volk.h>

#include <cstddef>
#include <memory>
#include <new>

namespace gr::cureduce {

/// Uninitialised memory in whole pages of its own, so that it can be pinned.
class host_buffer
{
public:
    host_buffer() = default;

    explicit host_buffer(std::size_t bytes)
        : d_size((bytes / page + 1) * page),
          d_data(static_cast<std::byte*>(volk_malloc(d_size, page)))
    {
        if (!d_data)
            throw std::bad_alloc();
    }

    std::byte* data() const { return d_data.get(); }
    std::size_t size() const { return d_size; }

private:
    static constexpr std::size_t page = 4096;

    struct release {
        void operator()(std::byte* data) const { volk_free(data); }
    };

    std::size_t d_size = 0;
    std::unique_ptr<std::byte, release> d_data;
};

} // namespace gr::cureduce

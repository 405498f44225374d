// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <unistd.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <string>

namespace gr::cureduce {

/// 4 KiB on x86, but 16 or 64 KiB with some Arm kernels.
inline std::size_t page_bytes() { return std::size_t(sysconf(_SC_PAGESIZE)); }

class out_of_memory : public std::bad_alloc
{
public:
    explicit out_of_memory(std::size_t bytes)
        : d_words("out of memory: a buffer of " + std::to_string((bytes >> 20U) + 1) +
                  " MiB cannot be allocated; use fewer inputs or bins, or a lower batch_bytes")
    {
    }
    const char* what() const noexcept override { return d_words.c_str(); }

private:
    std::string d_words;
};

/// Uninitialised memory in whole pages of its own, so that it can be pinned.
class host_buffer
{
public:
    host_buffer() = default;

    explicit host_buffer(std::size_t bytes)
        : d_size((bytes / page_bytes() + 1) * page_bytes()),
          d_data(static_cast<std::byte*>(std::aligned_alloc(page_bytes(), d_size)), std::free)
    {
        if (!d_data)
            throw out_of_memory(bytes);
    }

    std::byte* data() const { return d_data.get(); }
    template <class T>
    T* as() const
    {
        return reinterpret_cast<T*>(data());
    }
    std::size_t size() const { return d_size; }

private:
    std::size_t d_size = 0;
    std::unique_ptr<std::byte, void (*)(void*)> d_data{nullptr, std::free};
};

} // namespace gr::cureduce

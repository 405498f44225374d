// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/backend/queue.h"

#include <algorithm>

namespace gr::cureduce {

/// The newest rows of a stream, in one piece of a backend's memory. When they reach its end, those
/// that are still needed move to its start, which costs at most one more copy of each.
class row_buffer
{
public:
    row_buffer(queue& backend, std::size_t row_bytes) : d_backend(backend), d_row_bytes(row_bytes)
    {
    }

    /// Forgets all rows, and makes room to keep `kept` while `added` come. It grows if more do.
    void reset(std::uint64_t kept, std::uint64_t added)
    {
        d_base = d_end = 0;
        if (const std::uint64_t rows = 2 * kept + added; rows > d_capacity)
            allocate(rows);
    }

    /// Gives room for the rows from `from` to `to`, and may forget those before `keep`. Unless
    /// `from` is end(), it forgets all.
    std::byte* extend(std::uint64_t keep, std::uint64_t from, std::uint64_t to)
    {
        if (from != d_end || keep >= from)
            d_base = from;
        if (to - d_base > d_capacity) {
            keep = std::clamp(keep, d_base, from);
            const backend_memory kept(d_memory, at(keep));
            if (to - keep > d_capacity || from - keep > keep - d_base)
                allocate(std::max(d_capacity, 2 * (to - keep)));
            d_base = keep;
            if (from > keep)
                d_backend.copy(at(keep), kept.get(), (from - keep) * d_row_bytes);
        }
        d_end = to;
        return at(from);
    }

    std::uint64_t end() const { return d_end; }
    std::byte* at(std::uint64_t row) const { return d_memory.get() + (row - d_base) * d_row_bytes; }
    std::size_t row_bytes() const { return d_row_bytes; }

private:
    void allocate(std::uint64_t rows)
    {
        d_memory = d_backend.allocate(rows * d_row_bytes);
        d_capacity = rows;
    }

    queue& d_backend;
    const std::size_t d_row_bytes;
    backend_memory d_memory;
    std::uint64_t d_capacity = 0;
    std::uint64_t d_base = 0; ///< the row at the memory's start
    std::uint64_t d_end = 0;
};

} // namespace gr::cureduce

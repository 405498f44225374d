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
    /// With several `places` it moves from one to the next, so that rows stay as they are until it
    /// has been extended that many times more. Such a row_buffer must not have to grow.
    row_buffer(queue& backend, std::size_t row_bytes, std::size_t places = 1)
        : d_backend(backend), d_row_bytes(row_bytes), d_places(places)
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
        if (from != d_end || keep >= from) {
            take_next_place();
            d_base = from;
        }
        if (to - d_base > d_capacity) {
            keep = std::clamp(keep, d_base, from);
            const backend_memory kept(d_places.front(), at(keep));
            if (to - keep <= d_capacity && (d_places.size() > 1 || from - keep <= keep - d_base))
                take_next_place();
            else
                allocate(std::max(d_capacity, 2 * (to - keep)));
            d_base = keep;
            if (from > keep)
                d_backend.copy(at(keep), kept.get(), (from - keep) * d_row_bytes);
        }
        d_end = to;
        return at(from);
    }

    std::uint64_t end() const { return d_end; }
    std::byte* at(std::uint64_t row) const
    {
        return d_places.front().get() + (row - d_base) * d_row_bytes;
    }
    std::size_t row_bytes() const { return d_row_bytes; }

private:
    void take_next_place() { std::rotate(d_places.begin(), d_places.begin() + 1, d_places.end()); }

    void allocate(std::uint64_t rows)
    {
        for (backend_memory& place : d_places)
            place = d_backend.allocate(rows * d_row_bytes);
        d_capacity = rows;
    }

    queue& d_backend;
    const std::size_t d_row_bytes;
    std::vector<backend_memory> d_places; ///< the one in use first
    std::uint64_t d_capacity = 0;
    std::uint64_t d_base = 0; ///< the row at the memory's start
    std::uint64_t d_end = 0;
};

} // namespace gr::cureduce

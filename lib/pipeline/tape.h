// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/backend/queue.h"

namespace gr::cureduce {

/// The newest rows of a stream, in one piece of a backend's memory. When they reach its end, those
/// that are still needed move to its start, which costs at most one more copy of each.
class tape
{
public:
    /// With several `places` it moves from one to the next, so that rows stay as they are until it
    /// has been extended that many times more. Such a tape must not have to grow.
    tape(queue& backend, std::size_t row_bytes, std::size_t places = 1)
        : d_backend(backend), d_row_bytes(row_bytes), d_places(places)
    {
    }

    static std::uint64_t rows_for(std::uint64_t kept, std::uint64_t added)
    {
        return 2 * kept + added;
    }

    /// Forgets all rows, and makes room to keep `kept` while `added` come. It grows if more do.
    void reset(std::uint64_t kept, std::uint64_t added);

    /// Gives room for the rows from `from` to `to`, and may forget those before `keep`. Unless
    /// `from` is end(), it forgets all.
    std::byte* extend(std::uint64_t keep, std::uint64_t from, std::uint64_t to);

    std::uint64_t end() const { return d_end; }
    std::byte* at(std::uint64_t row) const
    {
        return d_places.front().get() + (row - d_base) * d_row_bytes;
    }
    std::size_t row_bytes() const { return d_row_bytes; }

private:
    void take_next_place();
    void allocate(std::uint64_t rows);

    queue& d_backend;
    const std::size_t d_row_bytes;
    std::vector<backend_memory> d_places; ///< the one in use first
    std::uint64_t d_capacity = 0;
    std::uint64_t d_base = 0; ///< the row at the memory's start
    std::uint64_t d_end = 0;
};

} // namespace gr::cureduce

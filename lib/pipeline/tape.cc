// SPDX-License-Identifier: GPL-3.0-or-later

#include "tape.h"

#include <algorithm>

namespace gr::cureduce {

void tape::take_next_place()
{
    std::rotate(d_places.begin(), d_places.begin() + 1, d_places.end());
}

void tape::allocate(std::uint64_t rows)
{
    for (backend_memory& place : d_places)
        place = d_backend.allocate(rows * d_row_bytes);
    d_capacity = rows;
}

void tape::reset(std::uint64_t kept, std::uint64_t added)
{
    d_base = d_end = 0;
    if (const std::uint64_t rows = rows_for(kept, added); rows > d_capacity)
        allocate(rows);
}

std::byte* tape::extend(std::uint64_t keep, std::uint64_t from, std::uint64_t to)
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

} // namespace gr::cureduce

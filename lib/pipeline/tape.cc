// SPDX-License-Identifier: GPL-3.0-or-later

#include "tape.h"

#include <algorithm>

namespace gr::cureduce {

void tape::reset(std::uint64_t kept, std::uint64_t added)
{
    d_base = d_end = 0;
    if (const std::uint64_t rows = rows_for(kept, added); rows > d_capacity) {
        d_memory = d_backend.allocate(rows * d_row_bytes);
        d_capacity = rows;
    }
}

std::byte* tape::extend(std::uint64_t keep, std::uint64_t from, std::uint64_t to)
{
    if (from != d_end || keep >= from)
        d_base = from;
    if (to - d_base > d_capacity) {
        keep = std::clamp(keep, d_base, from);
        const bool fits = to - keep <= d_capacity && from - keep <= keep - d_base;
        const std::uint64_t capacity = fits ? d_capacity : std::max(d_capacity, 2 * (to - keep));
        const backend_memory moved = fits ? d_memory : d_backend.allocate(capacity * d_row_bytes);
        if (from > keep)
            d_backend.copy(moved.get(), at(keep), (from - keep) * d_row_bytes);
        d_memory = moved;
        d_capacity = capacity;
        d_base = keep;
    }
    d_end = to;
    return at(from);
}

} // namespace gr::cureduce

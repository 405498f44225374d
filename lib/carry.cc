// SPDX-License-Identifier: GPL-3.0-or-later

#include "carry.h"

#include <cstring>

namespace gr::cureduce {

carry::carry(const recipe& what) : d_what(what), d_states((levels + 1) * what.row_state_bytes()) {}

std::byte* carry::level(std::size_t which) const
{
    return d_states.data() + which * d_what.row_state_bytes();
}

void carry::add(const std::byte* states)
{
    for (std::size_t i = 0;; states = level(i++)) {
        if (d_counts[i]++ == 0)
            std::memcpy(level(i), states, d_what.row_state_bytes());
        else
            d_what.cpu().merge(level(i), states, d_what.bins);
        if (d_counts[i] < group || i + 1 == levels)
            return;
        d_counts[i] = 0;
    }
}

void carry::finish(std::uint64_t rows, const kernels::destination& to, std::uint64_t index)
{
    std::byte* const scratch = level(levels);
    const std::byte* total = nullptr;
    for (std::size_t i = levels; i-- > 0;) {
        if (d_counts[i] == 0)
            continue;
        if (!total) {
            total = level(i);
            continue;
        }
        if (total != scratch)
            std::memcpy(scratch, total, d_what.row_state_bytes());
        d_what.cpu().merge(scratch, level(i), d_what.bins);
        total = scratch;
    }
    d_what.cpu().finish(total, d_what.bins, rows, d_what.with, to, index * d_what.bins);
}

} // namespace gr::cureduce

// SPDX-License-Identifier: GPL-3.0-or-later

#include "carry.h"

#include <cstring>

namespace gr::cureduce {

carry::carry(const recipe& reduction)
    : d_recipe(reduction),
      d_states(reduction.returns_states() ? (levels + 1) * reduction.row_state_bytes() : 0)
{
}

std::byte* carry::level(std::size_t which) const
{
    return d_states.data() + which * d_recipe.row_state_bytes();
}

void carry::add(const std::byte* states)
{
    for (std::size_t i = 0;; states = level(i++)) {
        if (d_counts[i]++ == 0)
            std::memcpy(level(i), states, d_recipe.row_state_bytes());
        else
            d_recipe.code->cpu.merge(level(i), states, d_recipe.bins);
        if (d_counts[i] < group || i + 1 == levels)
            return;
        d_counts[i] = 0;
    }
}

std::byte* carry::total()
{
    std::byte* const scratch = level(levels);
    std::byte* total = nullptr;
    for (std::size_t i = levels; i-- > 0;) {
        if (d_counts[i] == 0)
            continue;
        if (!total) {
            total = level(i);
            continue;
        }
        if (total != scratch)
            std::memcpy(scratch, total, d_recipe.row_state_bytes());
        d_recipe.code->cpu.merge(scratch, level(i), d_recipe.bins);
        total = scratch;
    }
    return total;
}

void carry::finish(std::uint64_t rows, const kernels::destination& to, std::uint64_t index)
{
    kernels::job work = d_recipe.make_job({});
    work.states = total();
    work.to = to;
    work.first_value = index * d_recipe.bins;
    d_recipe.code->cpu.finish(work, rows);
}

template <class Action>
void carry::add_tiles(const kernels::job& done, std::uint64_t windows, Action on_end)
{
    std::uint64_t added = 0;
    const auto add_until = [&](std::uint64_t end) {
        for (; added < end; ++added)
            add(static_cast<const std::byte*>(done.states) + added * d_recipe.row_state_bytes());
    };
    for (std::uint64_t w = 0; w < windows; ++w) {
        add_until((w + 1) * done.tiles.per_window - done.tiles.first);
        on_end(w);
    }
    add_until(done.tiles.count);
}

void carry::fold(const kernels::job& done, std::uint64_t results, std::uint64_t first,
                 bool cumulative)
{
    const kernels::tiling& tiles = done.tiles;
    add_tiles(done, results, [&](std::uint64_t r) {
        finish(tiles.origin + r * tiles.origin_step + tiles.window, done.to, first + r);
        if (!cumulative)
            clear();
    });
}

void carry::collect(const kernels::job& done, std::byte* states)
{
    const kernels::tiling& tiles = done.tiles;
    const std::size_t bytes = d_recipe.row_state_bytes();
    if (tiles.per_window == 1) {
        std::memcpy(states, done.states, tiles.count * bytes);
        return;
    }
    add_tiles(done, (tiles.first + tiles.count) / tiles.per_window, [&](std::uint64_t w) {
        std::memcpy(states + w * bytes, total(), bytes);
        clear();
    });
}

} // namespace gr::cureduce

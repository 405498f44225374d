// SPDX-License-Identifier: GPL-3.0-or-later

#include "carry.h"

#include <algorithm>

namespace gr::cureduce {

carry::carry(const recipe& reduction, queue& backend, bool is_saved)
    : d_recipe(reduction), d_backend(backend), d_is_saved(is_saved),
      d_panes(backend, reduction.computed.state_bytes())
{
}

void carry::reserve_history(std::uint64_t kept, std::uint64_t added)
{
    for (const sample_type type : d_recipe.input_types) {
        d_history.emplace_back(d_backend, size_of(type));
        if (kept > 0)
            d_history.back().reset(kept, added);
    }
}

void carry::reserve_panes(std::uint64_t kept, std::uint64_t added)
{
    // On a GPU, moving the kept panes takes a CUDA call, which most batches should do without.
    const std::uint64_t seldom_full = d_backend.on_gpu() ? (4 << 20) / d_panes.row_bytes() : 0;
    if (d_panes.end() == 0) // or else a takeover has filled it
        d_panes.reset(kept, std::max(added, seldom_full));
    reserve(d_saved_panes, added * d_panes.row_bytes());
}

void carry::reserve_open(std::size_t which)
{
    d_open.resize(std::max(d_open.size(), which + 1));
    if (!d_open[which].states)
        d_open[which].states = d_backend.allocate(d_panes.row_bytes());
    reserve(d_open[which].saved, d_panes.row_bytes());
}

void carry::reserve(copies& saved, std::size_t bytes)
{
    if (!d_is_saved || bytes <= saved.bytes)
        return;
    const std::size_t each = kernels::round_up(std::max(bytes, 2 * saved.bytes), 16);
    saved = {d_backend.allocate_on_host(each * (slots + 1)), each};
}

void carry::add_samples(const history_use& use, const input_pointers& samples, std::uint64_t keep)
{
    const std::uint64_t from = std::clamp(keep, use.start, use.end);
    for (std::size_t i = 0; i < d_history.size(); ++i) {
        const std::size_t bytes = d_history[i].row_bytes();
        std::byte* room = d_history[i].extend(keep, from, use.end);
        if (from < use.end)
            d_backend.copy(room, samples[i] + (from - use.start) * bytes, (use.end - from) * bytes);
    }
}

void carry::join_history(const history_use& use, pass& whole)
{
    add_samples(use, whole.inputs, use.from);
    for (std::size_t i = 0; i < d_history.size(); ++i)
        whole.inputs[i] = d_history[i].at(use.cursor);
    if (use.since_reset >= use.from)
        whole.job.unpaired_row = d_history[0].at(use.since_reset);
}

backend_memory carry::save_in(copies& saved, const std::byte* from, std::size_t bytes)
{
    reserve(saved, bytes);
    std::byte* const to = saved.memory.get() + saved.taken++ % (slots + 1) * saved.bytes;
    d_backend.copy(to, from, bytes);
    return {saved.memory, to};
}

void carry::save(checkpoint& changes)
{
    const std::size_t bytes = d_panes.row_bytes();
    changes = {{}, folded, std::exchange(d_new_panes, {}), nullptr};
    if (const added_rows& added = changes.panes; added.from < added.to)
        changes.pane_states =
            save_in(d_saved_panes, d_panes.at(added.from), (added.to - added.from) * bytes);
    for (std::size_t which = 0; which < d_open.size(); ++which)
        if (open_group& group = d_open[which]; std::exchange(group.has_changed, false))
            changes.open_states.emplace_back(which,
                                             save_in(group.saved, group.states.get(), bytes));
}

void carry::restore(const checkpoint& changes)
{
    folded = changes.folded;
    if (const added_rows& added = changes.panes; changes.pane_states)
        d_backend.copy(add_panes(added), changes.pane_states.get(),
                       (added.to - added.from) * d_panes.row_bytes());
    // Copying a large matrix would take long enough to leave the link idle.
    for (const auto& [which, states] : changes.open_states) {
        d_open.resize(std::max(d_open.size(), which + 1));
        d_open[which].states = states;
    }
}

} // namespace gr::cureduce

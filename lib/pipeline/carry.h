// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/backend/executor.h"
#include "recipe.h"
#include "row_buffer.h"

namespace gr::cureduce {

/// The samples that a batch brings, and the earlier ones that are read. All are places in the
/// stream.
struct history_use {
    std::uint64_t start; ///< of the batch's own
    std::uint64_t end;
    std::uint64_t from;        ///< the first that the batch reads
    std::uint64_t cursor;      ///< its first row
    std::uint64_t next_from;   ///< the first that any later batch reads
    std::uint64_t since_reset; ///< the first since the last reset
};

/// Consecutive rows of a row_buffer, and the first that must then be kept.
struct added_rows {
    std::uint64_t keep = 0;
    std::uint64_t from = 0;
    std::uint64_t to = 0;
};

/// What one batch changed in a carry, in host memory. It holds once the batch has been waited for.
struct checkpoint {
    std::vector<std::pair<std::size_t, backend_memory>> open_states;
    std::uint64_t folded = 0;
    added_rows panes;
    backend_memory pane_states;
};

/// All that one batch leaves for the next, in a backend's memory: the input's history, the states
/// of the newest panes, and those of the groups that are still open. A pipeline can work out all
/// else from these, so one that is made on a copy of a carry goes on where the other stopped.
class carry
{
public:
    /// \param is_saved save() will be called after each batch
    carry(const recipe& reduction, queue& backend, bool is_saved = false);

    // These make room, so that a stream does not wait for memory. Without them it grows as needed.
    void reserve_history(std::uint64_t kept, std::uint64_t added);
    void reserve_panes(std::uint64_t kept, std::uint64_t added);
    void reserve_open(std::size_t which);

    /// Adds a batch to the history, and points its pass there.
    void join_history(const history_use& use, pass& whole);
    /// Adds only what later batches read.
    void follow_history(const history_use& use, const input_pointers& samples)
    {
        add_samples(use, samples, use.next_from);
    }

    /// Gives room for the states of more panes.
    std::byte* add_panes(const added_rows& rows)
    {
        d_new_panes = rows;
        return d_panes.extend(rows.keep, rows.from, rows.to);
    }

    const std::byte* pane_at(std::uint64_t pane) const { return d_panes.at(pane); }

    /// An open group's states, which the caller may be about to change.
    std::byte* open_states(std::size_t which, bool changes)
    {
        reserve_open(which);
        d_open[which].has_changed |= changes;
        return d_open[which].states.get();
    }

    std::uint64_t folded = 0; ///< states that a cumulative reduction has taken since its reset

    /// Queues copies of what has changed since the last call. At most `slots` batches may be saved
    /// and not yet restored.
    void save(checkpoint& changes);
    /// On the host: takes in a checkpoint of another carry.
    void restore(const checkpoint& changes);

private:
    /// Host memory that is used in turn: for each batch in flight, and for the last that is done.
    struct copies {
        backend_memory memory;
        std::size_t bytes = 0;
        std::size_t taken = 0;
    };
    struct open_group {
        backend_memory states;
        copies saved;
        bool has_changed = false;
    };

    void reserve(copies& saved, std::size_t bytes);
    backend_memory save_in(copies& saved, const std::byte* from, std::size_t bytes);
    void add_samples(const history_use& use, const input_pointers& samples, std::uint64_t keep);

    const recipe& d_recipe;
    queue& d_backend;
    const bool d_is_saved;
    std::vector<row_buffer> d_history;
    row_buffer d_panes;
    added_rows d_new_panes;
    copies d_saved_panes;
    std::vector<open_group> d_open;
};

} // namespace gr::cureduce

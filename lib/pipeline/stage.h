// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/backend/queue.h"
#include "lib/base/host_buffer.h"
#include "window_grid.h"

namespace gr::cureduce {

/// Numbers that a user may replace between windows, such as taps, as kernels read them.
using constants = std::shared_ptr<const host_buffer>;

/// Rows whose results reach back or ahead beyond them, so that they cannot be cut into tiles. They
/// count from the start of their run, which a reset or a new window length begins.
struct sweep {
    std::uint64_t run = 0; ///< differs from the last run's
    window_grid grid;
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    std::uint64_t known = 0;   ///< rows that have arrived
    std::uint64_t earlier = 0; ///< rows of earlier runs that cumulative results cover
    bool cumulative = false;
    bool is_tail = false; ///< the unfinished window gives a result
};

/// Some whole tiles, or a sweep, on their way through a pipeline.
struct pass {
    input_pointers inputs;
    kernels::job job; ///< the tiles, and where their states or results go
    constants table;
    std::optional<sweep> rows = {}; ///< `inputs` point at its first, among the rest that it needs
    /// Host memory for what another backend would need to go on after it. May be null.
    std::byte* checkpoint = nullptr;
};

/// A step between the windows and the operator. It turns each row into a row, unless it is the last
/// and takes the operator's place.
class stage
{
public:
    virtual ~stage() = default;

    /// The most rows in a pass; at least a tile.
    virtual std::uint64_t most_rows() const { return kernels::never; }
    virtual std::uint64_t most_tiles() const { return kernels::never; }
    /// Queues its work, and leaves `inputs` as the next step should read them.
    virtual void run(pass& tiles) = 0;
};

/// What a pipeline's sweeps will be like.
struct sweep_limits {
    std::uint64_t rows = 0; ///< the most in one; 0 if there are no sweeps
    std::uint64_t results = 0;
    std::uint64_t first_length = 0; ///< of the windows to make room for at once
};

/// What a pipeline is made for.
struct workload {
    std::uint32_t longest_tile; ///< rows
    sweep_limits sweeps = {};
    const std::byte* checkpoint = nullptr; ///< to go on from
    bool is_resident = false; ///< its input is on the device already, in passes of any size
};

struct stage_context : workload {
    queue& backend;
    constants first_table;

    /// What one stage should hand to the next at a time, if that is more than a tile. Large pieces
    /// leave the cache, but keep more of a GPU busy.
    std::size_t piece_bytes() const { return backend.cached_bytes() * (is_resident ? 8 : 1); }
};

/// Takes the operator's place for sweeps, which come in order.
class sweeper
{
public:
    virtual ~sweeper() = default;
    /// Queues the results of the windows that end in the pass.
    virtual void run(const pass& whole) = 0;
};

/// A stage allocates all that it needs as it is made.
using stage_factory = std::function<std::unique_ptr<stage>(const stage_context&)>;

/// Adds the constants as one more input, which starts again with each window.
stage_factory table_stage();

/// Adds the input, as it was so many bytes earlier, as one more.
stage_factory delay_stage(std::size_t bytes);

} // namespace gr::cureduce

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/backend/queue.h"

namespace gr::cureduce {

/// Numbers that a user may replace between windows, such as taps.
using constants = std::shared_ptr<const std::vector<double>>;

/// Some whole tiles on their way through a pipeline.
struct pass {
    input_pointers inputs;
    kernels::job job; ///< the tiles, and where their states or results go
    constants table;
};

/// A step between the windows and the operator. It turns each row into a row.
class stage
{
public:
    virtual ~stage() = default;

    /// The most rows in a pass; at least a tile.
    virtual std::uint64_t most_rows() const { return kernels::never; }
    /// Queues its work, and leaves `inputs` as the next step should read them.
    virtual void run(pass& tiles) = 0;
};

struct stage_context {
    queue& backend;
    std::uint32_t longest_tile; ///< rows
    constants first_table;
};

/// A stage allocates all that it needs as it is made.
using stage_factory = std::function<std::unique_ptr<stage>(const stage_context&)>;

/// Multiplies each row of a radio's samples by `weights`, and gives its spectrum as fc32.
stage_factory fft_stage(sample_type type, std::vector<kernels::fc32> weights);

/// Adds the constants as one more input, which starts again with each window.
stage_factory table_stage();

} // namespace gr::cureduce

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cureduce/reducer.h>

namespace gr::cureduce {

/// A block's reduction of whole arrays, chosen by keywords, with no flowgraph. Python's
/// `cureduce.reduce` is made of it. It is immutable, so threads may share one.
class CUREDUCE_API array_reduction
{
public:
    /// \param items if `given` has no window, one result covers this many
    /// \throws std::invalid_argument naming the argument, its value and what is allowed
    array_reduction(const std::string& reduction, const keywords& given, std::uint64_t items = 0);

    const std::vector<sample_type>& input_types() const;
    /// Samples in an item of each input.
    std::uint64_t item_samples() const;
    const std::vector<port_info>& ports() const;
    /// The results that so many items give, an emitted tail included.
    /// \throws std::invalid_argument if there are none
    std::uint64_t results_in(std::uint64_t items) const;

    /// Gives the block's own results for host memory, and uses a GPU only if `backend` is
    /// "cuda". It calls `between` every so often, which may throw to stop it.
    /// \throws std::runtime_error with the cause if that GPU fails
    void run(const std::vector<const void*>& in, std::uint64_t items, const std::vector<void*>& out,
             const std::function<void()>& between = {}) const;

    /// The same reduction, for device memory.
    /// \throws std::invalid_argument with an emitted tail, whose length the other form gives
    reducer on_device() const;
    /// For inputs of so many items. Their emitted tail, if they have one, is each run's last
    /// result.
    reducer on_device(std::uint64_t items) const;

private:
    struct request;
    std::shared_ptr<const request> d_request;
};

} // namespace gr::cureduce

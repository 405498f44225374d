// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/machine/batcher.h"

#include <gnuradio/block.h>

namespace gr::cureduce {

ring ring_of(const buffer_sptr& buffer);

/// The first item that has not arrived on every input, or 0 if one has been disconnected.
std::uint64_t arrived_at(block_detail& wiring);

/// A running block's upstream buffers, read more closely than the scheduler's snapshots allow.
///
/// A block with no connected output is ended, without a call, as soon as a finished input is
/// empty. So while such a block still owes a result, it leaves one item that it has already taken
/// unconsumed. That item is "held".
class input_ports
{
public:
    explicit input_ports(gr::block& owner);

    std::vector<ring> rings() const;
    std::uint64_t first_item() const { return d_view.start; }

    /// The first item that has not arrived on every input. Safe from any thread.
    std::uint64_t arrived() const { return arrived_at(*d_detail); }
    /// Gets the block called again. Safe from any thread.
    void wake() const;

    /// Some input has ended, and the block has taken all of it.
    bool exhausted() const;
    /// Items that the scheduler must see before there is anything new.
    int needed() const { return d_held && !d_single_mapped ? 2 : 1; }

    /// The scheduler cannot wait for the block's next item, so the block must sleep by itself.
    bool must_poll() const { return d_held && d_single_mapped; }

    const input_view& view(const gr_vector_const_void_star& items);
    /// The tags of the items that the last view added, a list for each input.
    const std::vector<std::vector<tag_t>>& new_tags() const { return d_tags; }
    void consume(std::uint64_t items, bool owes_result);

private:
    gr::block& d_owner;
    block_detail_sptr d_detail;
    std::vector<buffer_reader_sptr> d_readers;
    bool d_single_mapped = false;
    bool d_may_hold;
    bool d_held = false;
    bool d_wrapped = false;
    input_view d_view;
    std::vector<std::vector<tag_t>> d_tags;
};

} // namespace gr::cureduce

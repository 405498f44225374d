// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// For results too large to be an operator's state. Each tile gives a row of 64-bit partial sums,
// and those of a window join its total, always in the order of their tiles.

#include "kernel.h"
#include "portable.h"

namespace gr::cureduce::kernels {

enum class total_word : std::uint8_t { real, integer, wide_integer };

template <class Action>
void with_words(total_word total, Action action)
{
    if (total == total_word::real)
        action(double{}, double{});
    else if (total == total_word::integer)
        action(int64_t{}, int64_t{});
    else
        action(int64_t{}, int128{});
}

struct add_job {
    const void* partials;
    void* totals; ///< of each window that ends
    void* open;   ///< what the tiles before have come to, and then these too
    total_word kind;
    uint32_t words;
    uint64_t first; ///< as in a tiling
    uint64_t count;
    uint64_t per_window;
    bool goes_on; ///< the first window begins with `open`
    bool cumulative;

    CUREDUCE_INLINE uint64_t ended() const { return (first + count) / per_window; }
    CUREDUCE_INLINE uint64_t touched() const { return divide_up(first + count, per_window); }
    /// Windows that can be added up side by side. The first and the last both use `open`.
    CUREDUCE_INLINE uint64_t chains() const
    {
        return cumulative ? 1 : greater<uint64_t>(touched(), 2) - 1;
    }
};

/// The threads that share a chain. Only integers may have several, since their order is free.
struct lone_thread {
    static constexpr uint32_t size = 1;
    CUREDUCE_INLINE static uint32_t place() { return 0; }
    /// Everyone's sum for the first thread, and 0 for the rest.
    template <class Total>
    CUREDUCE_INLINE static Total gather(Total mine)
    {
        return mine;
    }
};

/// Adds up one word, for every chains()-th window.
template <class Partial, class Total, class Team = lone_thread>
CUREDUCE_INLINE void add_chain(const add_job& work, uint64_t chain, uint32_t word)
{
    constexpr uint32_t in_flight = 16;
    const bool leads = Team::place() == 0;
    const Partial* partials = static_cast<const Partial*>(work.partials) + word;
    Total* const open = static_cast<Total*>(work.open) + word;
    Total total = leads && chain == 0 && work.goes_on ? *open : 0;
    for (uint64_t window = chain; window < work.touched(); window += work.chains()) {
        uint64_t tile = greater(window * work.per_window, work.first) - work.first + Team::place();
        const uint64_t end = lesser((window + 1) * work.per_window - work.first, work.count);
        for (; tile + (in_flight - 1) * Team::size < end; tile += in_flight * Team::size) {
            Partial loaded[in_flight];
            CUREDUCE_UNROLL
            for (uint32_t i = 0; i < in_flight; ++i)
                loaded[i] = partials[(tile + i * Team::size) * work.words];
            for (const Partial each : loaded)
                total += each;
        }
        for (; tile < end; tile += Team::size)
            total += partials[tile * work.words];
        total = Team::gather(total);

        if (leads && window < work.ended())
            static_cast<Total*>(work.totals)[window * work.words + word] = total;
        if (leads && window + 1 == work.touched() && (work.cumulative || window == work.ended()))
            *open = total;
        if (!work.cumulative)
            total = 0;
    }
}

/// With no words it only loads its kernel.
extern const kernel<add_job> add_totals;
/// Returns a cudaError_t.
int add_totals_on_cuda(const add_job&, CUstream_st*);

} // namespace gr::cureduce::kernels

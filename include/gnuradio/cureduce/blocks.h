// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cureduce/block.h>

namespace gr::cureduce {

/// Gives a block its `make` and `sptr`. A windowed block has one output item for each `window`
/// input items.
template <class Block>
struct windowed {
    using sptr = block::sptr;
    static sptr make(std::uint64_t window, const options& opts = {})
    {
        return block::make(Block::name, window, opts);
    }
};

/// Likewise for a block that works element by element across its inputs.
template <class Block>
struct elementwise {
    using sptr = block::sptr;
    static sptr make(const options& opts = {}) { return block::make(Block::name, 1, opts); }
};

/// The sum of each window.
struct sum : windowed<sum> {
    static constexpr const char* name = "sum";
};

/// The mean of each window.
struct mean : windowed<mean> {
    static constexpr const char* name = "mean";
};

/// sqrt(sum |x - mean|^2 / (n - ddof)), always real.
struct stddev : windowed<stddev> {
    static constexpr const char* name = "stddev";
};

/// Port 0 is the mean and port 1 the deviation, from one pass.
struct mean_stddev : windowed<mean_stddev> {
    static constexpr const char* name = "mean_stddev";
};

/// The sum of a * b, or of a * conj(b); b is the second input or `taps`.
struct dot_product : windowed<dot_product> {
    static constexpr const char* name = "dot_product";
};

/// The mean of |a - b| / max(|a|, |b|); a term with both zero is 0.
struct relative_error : windowed<relative_error> {
    static constexpr const char* name = "relative_error";
};

/// The mean of |x|^2.
struct power : windowed<power> {
    static constexpr const char* name = "power";
};

/// Ports min and max, then their positions with `indices`. Complex samples give magnitudes.
struct min_max : windowed<min_max> {
    static constexpr const char* name = "min_max";
};

/// How many real values are <= `low` or >= `high`; I and Q each count.
struct clip_count : windowed<clip_count> {
    static constexpr const char* name = "clip_count";
};

/// sqrt(sum |a - b|^2 / sum |b|^2), with input 1 the reference.
struct evm : windowed<evm> {
    static constexpr const char* name = "evm";
};

/// The least of the inputs, element by element.
struct min_every : elementwise<min_every> {
    static constexpr const char* name = "min_every";
};

/// The greatest of the inputs, element by element.
struct max_every : elementwise<max_every> {
    static constexpr const char* name = "max_every";
};

/// The mean, max and min of |X|^2 / (sum of the taper)^2 in each bin over `window` frames of a
/// sample stream, with DC in the centre.
struct spectrum {
    using sptr = block::sptr;
    static sptr make(std::uint64_t fft_size, std::uint64_t window, const options& opts = {})
    {
        return block::make("spectrum", window, opts, fft_size);
    }
};

} // namespace gr::cureduce

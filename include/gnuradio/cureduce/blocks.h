// SPDX-License-Identifier: GPL-3.0-or-later
// Written by scripts/generate from lib/catalog/. Edit that, not this file.
#pragma once

#include <gnuradio/cureduce/block.h>

namespace gr::cureduce {

/// Gives a block its `make` and `sptr`. A windowed block has one output item for each `window`
/// input items, or for each `hop`.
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

/// Likewise for a block that cuts a plain sample stream into frames, which `window` counts.
template <class Block>
struct framed {
    using sptr = block::sptr;
    static sptr make(std::uint64_t fft_size, std::uint64_t window, const options& opts = {})
    {
        return block::make(Block::name, window, opts, fft_size);
    }
};

/// Likewise for a block that looks for templates, at as many positions as `window` counts.
template <class Block>
struct searching {
    using sptr = block::sptr;
    static sptr make(template_list templates, std::uint64_t window, options opts = {})
    {
        opts.templates = std::move(templates);
        return block::make(Block::name, window, opts);
    }
};

/// Likewise for a block that compares two streams at some lags: `{low, high}`, or n each way.
template <class Block>
struct lagging {
    using sptr = block::sptr;
    static sptr make(std::uint64_t window, lag_range lags, options opts = {})
    {
        opts.lags = lags;
        return block::make(Block::name, window, opts);
    }
};

/// How many real values in each window reach a limit. I and Q each count.
struct clip_count : windowed<clip_count> {
    static constexpr const char* name = "clip_count";
};

/// A bank of matched filters. For each template it gives the best score over a window of start
/// positions n and all offsets f, with that position, that offset and the angle of c.
struct correlate : searching<correlate> {
    static constexpr const char* name = "correlate";
};

/// The dot product of every pair of inputs, with no mean removed. A result is a matrix for each
/// bin, row by row.
struct covariance : windowed<covariance> {
    static constexpr const char* name = "covariance";
};

/// The dot product of a reference a and a second stream b at every lag and Doppler shift. It gives
/// the greatest |map|², its lag and Doppler row between the cells, its angle, and the map row by
/// row.
struct cross_correlate : lagging<cross_correlate> {
    static constexpr const char* name = "cross_correlate";
};

/// An FX correlator: the spectrum of each input, and then every pair's mean product. A result is a
/// matrix for each bin, row by row, whose diagonal is the mean that spectrum gives.
struct cross_spectrum : framed<cross_spectrum> {
    static constexpr const char* name = "cross_spectrum";
};

/// Finds transmissions of any form, and sends a box for each: its start, length, band, SNR and
/// power. It learns the noise floor by itself, and gives that in the units of spectrum.
struct detect : framed<detect> {
    static constexpr const char* name = "detect";
};

/// A norm of the difference between two streams, which never wraps. With average it is the mean
/// absolute, mean squared or RMS error.
struct distance : windowed<distance> {
    static constexpr const char* name = "distance";
};

/// The dot product over each window: of two streams, or of one stream and either fixed taps or its
/// own past.
struct dot_product : windowed<dot_product> {
    static constexpr const char* name = "dot_product";
};

/// The error vector magnitude of a stream against a reference, as a ratio. It is 0 where both sums
/// are 0.
struct evm : windowed<evm> {
    static constexpr const char* name = "evm";
};

/// How many values of each window fall in each bin. I and Q each count, and a NaN does not. With
/// vectors, each position has its own bins.
struct histogram : windowed<histogram> {
    static constexpr const char* name = "histogram";
};

/// The greatest of the inputs, element by element: one output item for each input item.
struct max_every : elementwise<max_every> {
    static constexpr const char* name = "max_every";
};

/// The mean of each window.
struct mean : windowed<mean> {
    static constexpr const char* name = "mean";
};

/// The mean and the standard deviation of each window, from one pass. The deviation is real.
struct mean_stddev : windowed<mean_stddev> {
    static constexpr const char* name = "mean_stddev";
};

/// The least of the inputs, element by element: one output item for each input item.
struct min_every : elementwise<min_every> {
    static constexpr const char* name = "min_every";
};

/// The least and the greatest sample of each window. Complex samples compare by magnitude and give
/// it. Cumulative, on vectors, it is a min-hold and a max-hold.
struct min_max : windowed<min_max> {
    static constexpr const char* name = "min_max";
};

/// The size of each window: its Euclidean length, the sum of its magnitudes or the greatest.
struct norm : windowed<norm> {
    static constexpr const char* name = "norm";
};

/// The mean power of each window.
struct power : windowed<power> {
    static constexpr const char* name = "power";
};

/// The average relative error between two streams. A term with both samples zero is 0.
struct relative_error : windowed<relative_error> {
    static constexpr const char* name = "relative_error";
};

/// The mean, greatest and least power in each FFT bin over a window of frames. It reads a plain
/// sample stream, and gives vectors of bins with DC in the centre. A tone of amplitude 1 centred on
/// a bin reads 1, or 0 dB.
struct spectrum : framed<spectrum> {
    static constexpr const char* name = "spectrum";
};

/// The standard deviation of each window. It is real, also for complex samples.
struct stddev : windowed<stddev> {
    static constexpr const char* name = "stddev";
};

/// The sum of each window.
struct sum : windowed<sum> {
    static constexpr const char* name = "sum";
};

/// How often a real stream changes sign. Neighbours p and q count in the window of q, so no pair is
/// lost at a boundary. With vectors, neighbours are at one position of consecutive items. If
/// per_bin is off they are consecutive samples, so an item's last sample pairs with the next item's
/// first.
struct zero_crossings : windowed<zero_crossings> {
    static constexpr const char* name = "zero_crossings";
};

} // namespace gr::cureduce

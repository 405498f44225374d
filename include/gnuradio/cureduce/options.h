// SPDX-License-Identifier: GPL-3.0-or-later
// Written by scripts/generate from lib/catalog/. Edit that, not this file.
#pragma once

#include <gnuradio/cureduce/keywords.h>

namespace gr::cureduce {

/// What to compute. Changing an option that the reduction does not have is an error.
struct reduction_options {
    /// The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum. Empty
    /// is the block's default.
    std::string dtype;
    /// dot_product: The second input's type, if it is not `dtype`. With `taps`, fc64 makes real
    /// ones count as complex. Empty is the block's default.
    std::string dtype_b;
    /// The output's type. Empty is the block's default.
    std::string out;
    /// The result is divided by 2 to this power, as with NPP's nScaleFactor.
    std::int64_t scale = 0;
    /// Samples in an item. Each position is reduced on its own across items, as in
    /// blocks.integrate.
    std::int64_t vlen = 1;
    /// Each position of a vector has its own result. If off, all `window` × `vlen` samples are
    /// reduced to one value.
    bool per_bin = true;
    /// mean_stddev, stddev: The divisor is n minus this, and must be positive. 1 gives the sample
    /// deviation and 0 the population's.
    std::int64_t ddof = 1;
    /// dot_product: Gives Σ a·conj(b).
    bool conjugate = false;
    /// correlate, true unless set: Scores run from 0 to 1 at any gain, and are 0 over silence. If
    /// off, the score is |c|². covariance, cross_spectrum, false unless set: Divides V[i, j] by
    /// √(V[i, i]·V[j, j]), and gives 0 where that is 0. cross_correlate, true unless set: The map's
    /// size runs from 0 to 1 at any gain, and is 0 over silence. If off, the map is c. dot_product,
    /// false unless set: Divides by ‖a‖·‖b‖, and gives 0 where that is 0.
    defaulted_flag normalize;
    /// cross_correlate: Gives the map as |map|² in decibels, and not as complex numbers. detect:
    /// Gives the floor in decibels. power, spectrum: Gives 10·log10 of the scaled result.
    bool db = false;
    /// min_max: Adds ports with the position of each, as s64: the first of equals, counted from the
    /// window's start (from the reset, if `cumulative`).
    bool indices = false;
    /// clip_count: Values at or below it count. If unset it is the type's rail: −127.5 for cu8, −1
    /// for floats. histogram: The first bin's lower edge; lower values count in that bin. If unset
    /// it is the least of an integer type, −128 for cu8, and −1 for floats.
    std::optional<double> low;
    /// clip_count: Values at or above it count. If unset it is the type's rail: 127.5 for cu8, 1
    /// for floats. histogram: The last bin's upper edge; higher values count in that bin. If unset
    /// it is one past the greatest of an integer type, 128 for cu8, and 1 for floats.
    std::optional<double> high;
    /// Items from one window's start to the next's; `window` if unset. Below that the windows
    /// overlap, and above it the items between are skipped.
    std::optional<std::int64_t> hop;
    /// Results begin after one hop, and cover what has arrived until the window is full, as in
    /// blocks.moving_average.
    bool partial = false;
    /// correlate: The waveforms to look for: 1 to 1,024 rows of 2 to 2^18 numbers, all of one
    /// length, or one such row. Their scale does not matter to a normalised score.
    std::optional<template_list> templates;
    /// correlate: The offsets to try, in cycles a sample: hertz over the sample rate. If unset, 0
    /// alone.
    std::optional<std::vector<double>> frequencies;
    /// dot_product: Above 0 there is one input: a is x[n] and b is x[n − lag]. The first `lag`
    /// items after a start or a reset only fill the history.
    std::int64_t lag = 0;
    /// covariance, cross_spectrum: One port carries all the inputs: each sample or bin of an item
    /// is one of each input in turn.
    bool interleaved = false;
    /// covariance, true unless set: If off, it gives sums and not means. distance, false unless
    /// set: Divides the sum by n, before any root.
    defaulted_flag average;
    /// covariance, cross_spectrum: Keeps only j ≤ i, with V[i, j] at i·(i + 1)/2 + j.
    bool triangle = false;
    /// cross_spectrum, spectrum: Below 1. Frames start `fft_size` − round(`overlap` × `fft_size`)
    /// samples apart.
    double overlap = 0;
    /// cross_spectrum, spectrum: Above 1 it is a polyphase filter bank, whose bins are flatter and
    /// leak far less. A frame then reads that many times `fft_size` samples.
    std::int64_t taps_per_bin = 1;
    /// cross_spectrum, spectrum: With spectrum a centred tone reads its power. With density noise
    /// reads its power per hertz, which needs `sample_rate`.
    std::string scaling = "spectrum";
    /// spectrum: Adds a port with each bin's spectral kurtosis: 1 for noise, near 0 for a carrier
    /// and above 1 for pulses. It is never scaled or in decibels.
    bool kurtosis = false;
    /// clip_count: Counts the values with `low` < v < `high` instead.
    bool inside = false;
    /// distance, norm: 1 sums the magnitudes, 2 is the root of the sum of their squares, and
    /// infinity is the greatest.
    double order = 2;
    /// distance, norm: With `order` 2, leaves the root out.
    bool squared = false;
    /// histogram: Equal bins from `low` to `high`, each closed below.
    std::int64_t bins = 256;
    /// histogram: 1 to 128 shares, such as [0.5, 0.99]. They add a port with the centre of the
    /// first bin at which the running count reaches each. 0 gives the least value's bin.
    std::optional<std::vector<double>> quantiles;
    /// min_max: Compares and gives |x|.
    bool absolute = false;
    /// relative_error: Gives the greatest term, and not the mean.
    bool worst = false;
    /// zero_crossings: With strict a pair counts if p·q < 0, and with sign if (p < 0) ≠ (q < 0).
    /// With half it adds |sgn p − sgn q| / 2.
    std::string rule = "strict";
    /// clip_count: Which limits count. With high alone it counts the values that reach a threshold,
    /// as for levels in decibels.
    std::string side = "both";
    /// correlate, covariance, cross_correlate, cross_spectrum, detect, distance, dot_product, mean,
    /// mean_stddev, min_max, norm, power, spectrum, stddev, sum: Samples are divided by it, so
    /// decibels are dBFS. With "auto" it is 127.5 for cu8, 2^(bits − 1) for other integers, and 1
    /// for floats.
    real_or_auto full_scale;
    /// correlate, cross_correlate, histogram, mean_stddev, min_max, spectrum: The names of the
    /// stream ports to have, in order; all if unset.
    std::optional<name_list> outputs;
    /// The most threads that work on the CPU may use, or 0 for every core that the process may run
    /// on. Results do not depend on it.
    std::int64_t threads = 0;
    /// detect: Rows from which the floor is learnt. A box comes within so many rows of its end, and
    /// one that lasts longer comes in pieces.
    std::int64_t history = 1024;
    /// detect: Gaps of up to so many samples do not end a box, as on-off keying needs.
    std::int64_t hold = 0;
    /// detect: Weaker boxes are dropped.
    std::optional<double> min_snr_db;
    /// correlate: A result covers so many windows, and is the best of each position's mean score
    /// over them. That finds a weak signal that repeats once a window. Above 1, `window` cannot
    /// change.
    std::int64_t dwells = 1;
    /// cross_correlate: (low, high), both included, or n for (−n, n). At a positive lag b hears the
    /// signal later than a.
    std::optional<lag_range> lags;
    /// cross_correlate: Doppler rows on each side of zero. Row k is k / `window` cycles a sample.
    std::int64_t dopplers = 0;
    /// cross_correlate: Samples that share one Doppler phase. It divides `window`. If unset, it is
    /// the longest that leaves 8 segments for each of `dopplers`.
    std::optional<std::int64_t> segment;
    /// cross_correlate: (low, high): b first loses its least-squares fit by a at these lags, up to
    /// 1,024 of them. That removes the direct signal and still reflections.
    std::optional<lag_range> clutter;
};

/// Calls `visit(name, member)` for each.
template <class Visit>
void for_each_option(const reduction_options& opts, Visit visit)
{
    visit("dtype", opts.dtype);
    visit("dtype_b", opts.dtype_b);
    visit("out", opts.out);
    visit("scale", opts.scale);
    visit("vlen", opts.vlen);
    visit("per_bin", opts.per_bin);
    visit("ddof", opts.ddof);
    visit("conjugate", opts.conjugate);
    visit("normalize", opts.normalize);
    visit("db", opts.db);
    visit("indices", opts.indices);
    visit("low", opts.low);
    visit("high", opts.high);
    visit("hop", opts.hop);
    visit("partial", opts.partial);
    visit("templates", opts.templates);
    visit("frequencies", opts.frequencies);
    visit("lag", opts.lag);
    visit("interleaved", opts.interleaved);
    visit("average", opts.average);
    visit("triangle", opts.triangle);
    visit("overlap", opts.overlap);
    visit("taps_per_bin", opts.taps_per_bin);
    visit("scaling", opts.scaling);
    visit("kurtosis", opts.kurtosis);
    visit("inside", opts.inside);
    visit("order", opts.order);
    visit("squared", opts.squared);
    visit("bins", opts.bins);
    visit("quantiles", opts.quantiles);
    visit("absolute", opts.absolute);
    visit("worst", opts.worst);
    visit("rule", opts.rule);
    visit("side", opts.side);
    visit("full_scale", opts.full_scale);
    visit("outputs", opts.outputs);
    visit("threads", opts.threads);
    visit("history", opts.history);
    visit("hold", opts.hold);
    visit("min_snr_db", opts.min_snr_db);
    visit("dwells", opts.dwells);
    visit("lags", opts.lags);
    visit("dopplers", opts.dopplers);
    visit("segment", opts.segment);
    visit("clutter", opts.clutter);
}

/// What to compute, and how a block treats the stream.
struct options : reduction_options {
    /// covariance, cross_spectrum: The number of antennas, or other inputs. max_every, min_every:
    /// The number of input ports.
    std::int64_t inputs = 2;
    /// dot_product: As many numbers as `window`, held as doubles, that replace the second input. A
    /// tap applies to its whole item. Complex taps give a complex output. They can change while
    /// running, but `window` then cannot.
    std::optional<tap_list> taps;
    /// cross_spectrum, spectrum: A taper of gnuradio.fft.window, or `fft_size` × `taps_per_bin`
    /// numbers, which are the weights as they stand.
    std::string taper = "hann";
    /// cross_spectrum, spectrum: `fft_size` × `taps_per_bin` numbers that replace `taper`.
    std::optional<std::vector<double>> taper_values;
    /// The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    std::string backend = "auto";
    /// The CUDA device's index.
    std::int64_t device = 0;
    /// A staged transfer copies input through the block's own pinned memory, and never pins the
    /// upstream buffer.
    std::string transfer = "auto";
    /// Input items a second, or 0 if unknown. It sizes batches and buffers for `max_latency`, and
    /// corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    double sample_rate = 0;
    /// Seconds that a finished window may wait for a batch to fill.
    double max_latency = 0.01;
    /// Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream buffer, in
    /// place of `sample_rate`.
    std::int64_t batch_bytes = 0;
    /// An unfinished window at the end of the stream or at a reset is dropped and counted, or
    /// emitted with a count tag.
    std::string tail = "drop";
    /// Each result covers everything since the last reset: a running mean, a max-hold.
    bool cumulative = false;
    /// A tag with this key, such as rx_freq, resets, and its item starts the next window.
    std::string reset_tag;
    /// A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty behind
    /// a decimator, since no stock block corrects rx_rate.
    std::string rate_tag = "rx_rate";
    /// correlate: Each peak that reaches it is sent from the detection port.
    std::optional<double> threshold;
};

/// Calls `visit(name, member)` for each.
template <class Visit>
void for_each_option(const options& opts, Visit visit)
{
    for_each_option(static_cast<const reduction_options&>(opts), visit);
    visit("inputs", opts.inputs);
    visit("taps", opts.taps);
    visit("taper", opts.taper);
    visit("taper_values", opts.taper_values);
    visit("backend", opts.backend);
    visit("device", opts.device);
    visit("transfer", opts.transfer);
    visit("sample_rate", opts.sample_rate);
    visit("max_latency", opts.max_latency);
    visit("batch_bytes", opts.batch_bytes);
    visit("tail", opts.tail);
    visit("cumulative", opts.cumulative);
    visit("reset_tag", opts.reset_tag);
    visit("rate_tag", opts.rate_tag);
    visit("threshold", opts.threshold);
}

} // namespace gr::cureduce

// SPDX-License-Identifier: GPL-3.0-or-later

#include "thresholds.h"

namespace gr::cureduce::test {

namespace {

using change = std::function<void(options&)>;

constexpr std::int64_t kibibyte = 1 << 10, mebibyte = 1 << 20;
constexpr double fft_tolerance = 1e-4;
constexpr double floor_tolerance = 0.2; // a last bit may decide whether a strip counts as noise

/// The job with f32 samples, in batches of that size.
job batched(job work, std::int64_t bytes)
{
    work.adjust = [bytes, own = work.adjust](options& o) {
        o.dtype = "f32", o.batch_bytes = bytes;
        if (own)
            own(o);
    };
    return work;
}

change hop_of(std::int64_t hop, std::int64_t vlen = 1)
{
    return [=](options& o) { o.hop = hop, o.vlen = vlen; };
}

change templates_of(std::size_t count, std::size_t length)
{
    return [=](options& o) {
        o.templates.emplace(count, tap_list(length));
        std::uint32_t bits = 1;
        for (tap_list& row : *o.templates)
            for (std::complex<double>& value : row)
                value = (bits = bits * 1'664'525 + 1'013'904'223) >> 31U ? 1 : -1;
    };
}

change bins_of(std::int64_t bins)
{
    return [=](options& o) { o.bins = bins, o.low = -100, o.high = 100, o.out = "f32"; };
}

change lags_of(lag_range lags, std::int64_t dopplers = 0, std::optional<lag_range> clutter = {})
{
    return [=](options& o) { o.lags = lags, o.dopplers = dopplers, o.clutter = clutter; };
}

change inputs_of(std::int64_t inputs)
{
    return [=](options& o) { o.inputs = inputs, o.triangle = true; };
}

} // namespace

std::vector<threshold_job> threshold_jobs()
{
    std::vector<threshold_job> all;
    const auto cross = [&](const std::string& threshold, std::size_t samples, const job& below,
                           const job& above) {
        all.push_back({below, "below_" + threshold, samples});
        all.push_back({above, "above_" + threshold, samples});
    };
    const auto by_batch = [&](const std::string& threshold, std::size_t samples, const job& work,
                              std::int64_t below, std::int64_t above) {
        cross(threshold, samples, batched(work, below), batched(work, above));
    };
    const auto by_job = [&](const std::string& threshold, std::size_t samples, std::int64_t bytes,
                            const job& below, const job& above) {
        cross(threshold, samples, batched(below, bytes), batched(above, bytes));
    };

    // The CPU shares a batch among threads if it would take 0.3 ms, and the stream needs them.
    by_batch("threads", 2'000'000, {"spectrum", 20, {}, 256, fft_tolerance}, 200 * kibibyte,
             mebibyte);
    const change polyphase = [](options& o) { o.taps_per_bin = 4, o.overlap = 0.5; };
    by_batch("threads_with_history", 1'500'000, {"spectrum", 700, polyphase, 256, fft_tolerance},
             200 * kibibyte, mebibyte);

    // A GPU writes 64 KiB of results straight to the host, and from 128 KiB on they go to the
    // downstream buffer.
    by_batch("direct_answers", 300'000, {"sum", 1, {}}, 64 * kibibyte, 96 * kibibyte);
    by_batch("direct_outputs", 1'500'000, {"min_max", 9, hop_of(1)}, 32 * kibibyte, mebibyte);
    by_batch("direct_outputs_from_threads", 2'000'000, {"spectrum", 1, {}, 256, fft_tolerance, 100},
             64 * kibibyte, mebibyte);

    // Frames of up to 8,192 points take one pass, and on a GPU only powers of two from 256.
    for (const std::uint64_t size : {128, 8192})
        by_job("frames_of_" + std::to_string(size), 1'500'000, 300 * kibibyte,
               {"spectrum", 35, {}, size, fft_tolerance},
               {"spectrum", 35, {}, 2 * size, fft_tolerance});

    // A stage takes 16 MiB at a time on a GPU, and a tile or 512 KiB for each of the CPU's threads.
    by_batch("pieces_of_frames", 7'000'000, {"spectrum", 1501, {}, 1000, fft_tolerance}, mebibyte,
             12 * mebibyte);
    by_batch("pieces_of_totals", 300'000, {"histogram", 40, bins_of(64)}, 4 * kibibyte, mebibyte);

    // Overlapping windows are swept unless their panes have 8 rows, or 256 on a GPU, or their rows
    // hold more than 2^24 samples.
    by_job("cpu_panes", 100'000, 32 * kibibyte, {"sum", 70, hop_of(7)}, {"sum", 80, hop_of(8)});
    by_job("gpu_panes", 100'000, 32 * kibibyte, {"sum", 2550, hop_of(255)},
           {"sum", 2560, hop_of(256)});
    by_job("swept_samples", 42'000'000, 16 * mebibyte, {"sum", 1024, hop_of(4, 16'384)},
           {"sum", 1028, hop_of(4, 16'384)});

    // The CPU sweeps four windows' rows in place. A window of more than two chunks of 256 rows, or
    // four of 2,048 on a GPU, needs a level of totals.
    by_batch("sweeps_in_place", 100'000, {"sum", 1001, hop_of(3)}, 15 * kibibyte, 17 * kibibyte);
    by_job("cpu_levels", 100'000, 32 * kibibyte, {"sum", 511, hop_of(5)}, {"sum", 512, hop_of(5)});
    by_job("gpu_levels", 100'000, 32 * kibibyte, {"sum", 8192, hop_of(5)},
           {"sum", 8193, hop_of(5)});
    by_job("second_levels", 500'000, 128 * kibibyte, {"sum", 131'071, hop_of(5)},
           {"sum", 131'584, hop_of(5)});

    // A GPU's tile is 32,768 samples. Tiles merge in groups of 256, or of 16 for a GPU's running
    // totals unless they have 4,096 states. Several threads share counts of 8 tiles or more.
    by_job("tiles", 300'000, 128 * kibibyte, {"mean_stddev", 32'768, {}, 0, 1e-6},
           {"mean_stddev", 32'769, {}, 0, 1e-6});
    const change cumulative = [](options& o) { o.cumulative = true; };
    by_job("groups_of_tiles", 200'000, 64 * kibibyte, {"sum", 1000, cumulative},
           {"sum", 1, cumulative});
    by_job("lanes_of_tiles", 1'000'000, 2 * mebibyte, {"histogram", 7 << 15, bins_of(8)},
           {"histogram", 8 << 15, bins_of(8)});
    by_job("levels_of_groups", 20'000'000, 4 * mebibyte, {"sum", 256 << 15, {}},
           {"sum", 257 << 15, {}});
    const auto running_bins = [](std::int64_t vlen) {
        return [=](options& o) { o.cumulative = true, o.vlen = vlen; };
    };
    by_job("running_states", 1'000'000, 512 * kibibyte, {"sum", 3, running_bins(4095)},
           {"sum", 3, running_bins(4096)});

    // A tail that is whole tiles has none left to reduce when the stream ends.
    const change emits = [](options& o) { o.tail = "emit"; };
    all.push_back(
        {batched({"sum", 1 << 18, emits}, 128 * kibibyte), "tail_of_whole_tiles", 11 << 15});
    all.push_back(
        {batched({"sum", 1 << 18, emits}, 128 * kibibyte), "tail_of_more", (11 << 15) + 1});

    // A thread block counts 8,192 bins, and multiplies 64 inputs by 64. A launch lists 256 inputs.
    by_job("shared_counters", 300'000, 128 * kibibyte, {"histogram", 50'001, bins_of(8192)},
           {"histogram", 50'001, bins_of(8193)});
    for (const std::int64_t inputs : {2, 64, 256})
        by_job(std::to_string(inputs) + "_inputs", 3000, 2 * kibibyte,
               {"covariance", 701, inputs_of(inputs), 0, 1e-6, 3000},
               {"covariance", 701, inputs_of(inputs + 1), 0, 1e-6, 3000});

    // Templates of up to 1,024 and 4,096 samples have frames of their own size.
    for (const std::size_t length : {1024, 4096})
        by_job("templates_of_" + std::to_string(length), 100'000, 64 * kibibyte,
               {"correlate", 9001, templates_of(2, length), 0, fft_tolerance},
               {"correlate", 9001, templates_of(2, length + 1), 0, fft_tolerance});
    // A thread block searches for 32 templates.
    by_job("fused_templates", 40'000, 32 * kibibyte,
           {"correlate", 3001, templates_of(32, 50), 0, fft_tolerance},
           {"correlate", 3001, templates_of(33, 50), 0, fft_tolerance});

    // Dwells have a path of their own.
    const auto dwells_of = [](std::int64_t dwells) {
        return [=](options& o) { templates_of(2, 50)(o), o.dwells = dwells; };
    };
    by_job("dwells", 100'000, 32 * kibibyte, {"correlate", 3001, dwells_of(1), 0, fft_tolerance},
           {"correlate", 3001, dwells_of(2), 0, fft_tolerance});
    // A GPU fuses their steps if a frame has room for a window.
    by_job("fused_dwells", 100'000, 32 * kibibyte,
           {"correlate", 4040, dwells_of(3), 0, fft_tolerance},
           {"correlate", 4041, dwells_of(3), 0, fft_tolerance});

    // cross_correlate adds up tiles of 65,536 samples, but for Doppler rows or clutter it takes
    // whole windows. It holds 2^22 of their segments' sums at once. The second input is the first
    // at lag -2, so these leave that lag out: its peak is always 1, and clutter leaves only
    // rounding.
    by_job("tiles_of_lags", 400'000, 128 * kibibyte,
           {"cross_correlate", 65'536, lags_of({-1, 48}), 0, fft_tolerance},
           {"cross_correlate", 65'537, lags_of({-1, 48}), 0, fft_tolerance});
    by_job("whole_windows", 200'000, 32 * kibibyte,
           {"cross_correlate", 12'000, lags_of({-1, 48}), 0, fft_tolerance},
           {"cross_correlate", 12'000, lags_of({-1, 48}, 3, lag_range(-1, 5)), 0, fft_tolerance});
    const auto short_segments = [](std::int64_t lags) {
        return [=](options& o) {
            lags_of({1, lags}, 1)(o), o.segment = 2, o.outputs = name_list{"peak"};
        };
    };
    by_job("turns_of_lags", 40'000, 32 * kibibyte,
           {"cross_correlate", 8192, short_segments(1024), 0, fft_tolerance},
           {"cross_correlate", 8192, short_segments(1025), 0, fft_tolerance});

    // detect's strips have 32 rows or, past 64 frames in a row, one. A batch may hold part of a
    // strip, or several histories.
    const change history = [](options& o) { o.history = 256; };
    by_batch("histories", 1'000'000, {"detect", 4, history, 256, floor_tolerance}, 16 * kibibyte,
             2 * mebibyte);
    const change few_rows = [](options& o) { o.history = 17; };
    by_job("strips", 2'000'000, 300 * kibibyte, {"detect", 64, few_rows, 100, floor_tolerance},
           {"detect", 65, few_rows, 100, floor_tolerance});
    return all;
}

} // namespace gr::cureduce::test

// SPDX-License-Identifier: GPL-3.0-or-later

#include "settings.h"

#include "lib/base/refusal.h"

#include <algorithm>
#include <numeric>

namespace gr::cureduce {

namespace {

constexpr std::uint64_t mebibyte = 1 << 20;

// The ring holds four batches. Smaller ones leave the link idle (93% busy at 4 MiB, 79% at 1 MiB),
// and larger ones push a source that writes out of its cache. The CPU is quickest when the ring
// stays in its own.
constexpr std::uint64_t gpu_batch_bytes = 6 * mebibyte;
constexpr std::uint64_t cpu_batch_bytes = 1 * mebibyte;
constexpr std::uint64_t least_batch_bytes = 32 << 10; // half of GNU Radio's smallest buffer

// Frames that overlap need a history, which costs each batch several more calls.
constexpr std::uint64_t gpu_overlapped_bytes = 8 * mebibyte;
// A tracker's rounds hold up the thread that submits, so the batches in flight must outlast them.
constexpr std::uint64_t gpu_tracked_bytes = 16 * mebibyte;

// Many inputs share this, since each one's upload should be long and each costs several calls.
constexpr std::uint64_t gpu_ports_bytes = 48 * mebibyte;
// Each batch adds to what the backend holds and sends it back, which must take far less time than
// the upload.
constexpr std::uint64_t batch_checkpoints = 16;
constexpr std::uint64_t most_checkpointed_bytes = 256 * mebibyte;

// Results are rarely this large. When they are, a smaller batch still keeps the link busy.
constexpr std::uint64_t gpu_result_bytes = 4 * mebibyte;
constexpr std::uint64_t cpu_result_bytes = mebibyte / 4;

// A frame is worked out again for each batch that takes some of its results.
constexpr std::uint64_t most_frame_result_bytes = 64 * mebibyte;
// Rows times their cost in a batch: under a tenth of a second, so that a block soon notices stop().
constexpr std::uint64_t gpu_batch_cost = 1 << 30;
constexpr std::uint64_t cpu_batch_cost = 1 << 24;

// Results that go straight to the downstream buffer need room there for the batches in flight, and
// for those that the reader has yet to take.
constexpr std::uint64_t gpu_direct_batches = 6;
constexpr std::uint64_t cpu_direct_batches = 4;
constexpr std::uint64_t most_direct_bytes = 128 * mebibyte;

// The rest of max_latency is the source's, to write what it has gathered.
constexpr double ring_latency_share = 0.8;
// Where the rate is known, fewer and larger batches save wake-ups; this keeps a block under 256
// MiB.
constexpr double paced_ring_growth = 4.0 / 3;

constexpr std::uint64_t most_ring_bytes = 1024 * mebibyte;
constexpr std::uint64_t most_rejoining_samples = 1 << 22;

/// What rounds to three significant bits. A single-mapped upstream buffer is sized by the least
/// common multiple of what its readers ask for, so that should have few odd factors.
std::uint64_t rounding_step(std::uint64_t n) { return kernels::floor_power_of_two(n / 4); }

std::uint64_t rounded_down(std::uint64_t n)
{
    return std::max<std::uint64_t>(n / rounding_step(n) * rounding_step(n), 1);
}

/// How many times the usual work a CPU's batch holds. Every thread should get several tiles, but
/// light work is quickest while the ring stays in the cache.
std::uint64_t growth_for_threads(const recipe& reduction)
{
    return reduction.holds_memory ? std::clamp(reduction.threads / 4, 1U, 4U) : 1;
}

/// Of each input, if the user leaves that open.
std::uint64_t usual_batch_bytes(const recipe& reduction, bool on_gpu)
{
    const std::size_t inputs = reduction.input_types.size();
    if (!on_gpu) // many inputs share the threads' caches
        return std::min(cpu_batch_bytes * growth_for_threads(reduction),
                        cpu_batch_bytes * std::max(reduction.threads, 2U) / inputs);
    if (reduction.is_tracked())
        return gpu_tracked_bytes;
    const std::size_t checkpoint_bytes =
        reduction.computed.finish ? reduction.computed.state_bytes() : 0;
    const std::uint64_t alone = reduction.timed_lag > 0 ? gpu_overlapped_bytes : gpu_batch_bytes;
    return std::max(std::min(alone, gpu_ports_bytes / inputs),
                    std::min(batch_checkpoints * checkpoint_bytes, most_checkpointed_bytes) /
                        inputs);
}

} // namespace

void stream_settings::check(const recipe& reduction, const arguments& given, std::uint64_t page)
{
    const auto check_ring = [&](std::uint64_t item_bytes) {
        const std::uint64_t ring_bytes = std::lcm(item_bytes, page);
        if (ring_bytes > most_ring_bytes)
            refuse(reduction.row_option, given.integer(reduction.row_option),
                   "GNU Radio would round a buffer of such items up to " +
                       shown(ring_bytes / mebibyte) +
                       " MiB, and the limit is 1 GiB; use a size with more factors of two");
    };
    for (sample_type type : reduction.input_types)
        check_ring(size_of(type) * reduction.item_samples);
    for (std::size_t port = 0; port < reduction.ports.size(); ++port)
        if (port != reduction.map_port)
            check_ring(reduction.result_bytes(port));
}

void stream_settings::check_map(const recipe& reduction, std::uint64_t page)
{
    const std::size_t port = reduction.map_port.value();
    if (const std::uint64_t bytes = std::lcm(reduction.result_bytes(port), page);
        bytes > most_ring_bytes)
        throw std::invalid_argument(
            reduction.name + "'s map of " + shown(reduction.ports[port].vlen) +
            " cells cannot be connected: GNU Radio would round its buffer up to " +
            shown(bytes / mebibyte) +
            " MiB, and the limit is 1 GiB; use a number of lags with more factors of two");
}

stream_settings::stream_settings(const recipe& reduction, const arguments& given, bool on_gpu)
    : choices(reduction, {on_gpu, false}), sample_rate(given.real("sample_rate")),
      max_latency(given.real("max_latency")), reset_tag(given.text("reset_tag")),
      rate_tag(given.text("rate_tag")), may_fall_back(given.text("backend") == "auto"),
      tile_samples(std::uint64_t(choices.longest_tile) * reduction.row_samples),
      affordable_rows((on_gpu ? gpu_batch_cost : cpu_batch_cost * growth_for_threads(reduction)) /
                      reduction.row_cost)
{
    const bool elementwise = reduction.is_elementwise();
    const std::int64_t batch_bytes = given.integer("batch_bytes");
    const std::uint64_t sample_bytes =
        std::max(size_of(reduction.input_types.front()), size_of(reduction.input_types.back()));
    if (batch_bytes > 0) {
        batch_samples = std::max<std::uint64_t>(batch_bytes / sample_bytes, 1);
    } else {
        batch_samples =
            kernels::round_up(usual_batch_bytes(reduction, on_gpu) / sample_bytes, tile_samples);
    }
    // A ring of four batches lets the source fill one while the others are in flight.
    call_items = rounded_down(2 * batch_samples / reduction.item_samples);
    if (batch_bytes == 0 && sample_rate > 0) {
        // A source may gather all that it is asked for before any of its readers sees a sample.
        const double timely = std::min(sample_rate * max_latency * ring_latency_share,
                                       paced_ring_growth * double(call_items));
        call_items = rounded_down(std::uint64_t(timely));
        // A paced source needs no batch in reserve, and each batch costs a wake-up, so one batch
        // takes all that arrives in max_latency.
        batch_samples =
            std::max(call_items * reduction.item_samples * 4 / 3, least_batch_bytes / sample_bytes);
    }

    std::size_t one_result = 0;
    for (std::size_t port = 0; port < reduction.ports.size(); ++port)
        one_result += reduction.result_bytes(port);
    const window_grid grid = reduction.grid_of(reduction.first.window);
    // A sweep's two ends cost more than its middle, and threads need work enough to share, so such
    // batches are not cut short on the CPU.
    const bool stays_whole = grid.overlaps() || (reduction.holds_memory && reduction.threads > 1);
    const std::uint64_t room =
        on_gpu ? (elementwise ? gpu_batch_bytes : gpu_result_bytes)
               : (stays_whole ? cpu_batch_bytes * growth_for_threads(reduction) : cpu_result_bytes);
    const auto fitting = [&](std::size_t bytes) {
        return std::clamp<std::uint64_t>(room / bytes, 1,
                                         largest_batch_samples() / reduction.row_samples);
    };
    const framing& frames = reduction.computed.frames;
    batch_results =
        std::max(fitting(one_result), std::min(kernels::divide_up(frames.step, grid.hop),
                                               most_frame_result_bytes / one_result));
    results_bytes = batch_results * one_result + 16 * kernels::max_ports; // each part is aligned

    if (const route taken = choices.route_of(grid); takes_any_rows(taken))
        history_samples =
            taken == route::frames ? frames.step : grid.length * reduction.row_samples;
    history_samples += std::max(reduction.samples_for(0), reduction.past_samples());

    const std::uint64_t a_batch = std::clamp<std::uint64_t>(
        batch_samples / reduction.row_samples / grid.hop, 1, batch_results);
    has_bulky_results = !reduction.is_tracked() &&
                        (one_result >= least_direct_bytes ||
                         a_batch * one_result >= (on_gpu ? mebibyte : least_direct_bytes));
    const std::uint64_t direct_batches = on_gpu ? gpu_direct_batches : cpu_direct_batches;
    const std::uint64_t fitting_batches = most_direct_bytes / (a_batch * one_result);
    output_items =
        std::clamp<std::uint64_t>(fitting_batches, 2, has_bulky_results ? direct_batches : 2) *
        a_batch;
}

std::uint64_t stream_settings::most_rows() const
{
    const recipe& reduction = choices.reduction;
    return std::max<std::uint64_t>(
        std::min(largest_batch_samples() / reduction.row_samples, affordable_rows),
        reduction.computed.frames.step);
}

std::uint64_t stream_settings::most_tiles() const
{
    const recipe& reduction = choices.reduction;
    const kernels::tiling tiles = choices.tiles_of(reduction.grid_of(reduction.first.window));
    return most_rows() / tiles.tile + most_rows() / tiles.window + 2; // a window's last is short
}

std::uint64_t stream_settings::half_ring_items(const recipe& reduction, std::uint64_t window) const
{
    const std::uint64_t samples = reduction.samples_to_wait(reduction.grid_of(window));
    if (samples > most_rejoining_samples)
        return call_items;
    // Two windows, as a stock decimator gets, and what arrives while a result is on its way.
    const std::uint64_t half = samples / reduction.item_samples + call_items / 2;
    return std::max(call_items, kernels::round_up(half, rounding_step(half)));
}

} // namespace gr::cureduce

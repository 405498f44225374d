// SPDX-License-Identifier: GPL-3.0-or-later

#include "power_spectra.h"

#include "kernels/cpu/fft.h"
#include "kernels/powers.h"

namespace gr::cureduce {

namespace {

namespace powers = kernels::powers;

// One thread, or one thread block, takes a tile's frames in turn, so a batch needs many tiles. But
// each tile's states are as large as three frames, and are written and read again.
constexpr std::uint32_t cpu_tile_points = 1 << 15, fewest_cpu_rows = 4;
constexpr std::uint32_t resident_tile_pieces = 32, fewest_gpu_rows = 8;
// A stream's tiles must be done before its next batch is across the link. A kurtosis takes about
// twice as long.
constexpr std::uint32_t stream_tile_pieces = 16;

bool can_fuse(queue& backend, std::uint32_t size)
{
    bool fits = !backend.on_gpu() && size <= powers::longest_frame;
    if (backend.on_gpu() && powers::may_fuse_on_gpu(size))
        backend.run(powers::probe, {size, &fits});
    return fits;
}

stage in_one_pass(const fft_frames& frames, bool kurtosis, queue& backend)
{
    const auto transform =
        backend.on_gpu() ? nullptr : std::make_shared<kernels::cpu::frame_fft>(frames.size);
    const auto run = [=, &backend, cutter = frame_cutter(backend, frames)](pass& tiles) mutable {
        backend.run(powers::fuse, {tiles.job, cutter.frames_in(tiles), kurtosis, transform.get()});
    };
    return {run, INT32_MAX}; // frames have 32-bit numbers
}

} // namespace

statistic power_spectra(const fft_frames& frames, bool kurtosis)
{
    statistic made =
        statistic_of(kernels::family(kurtosis ? "kurtosis" : "spectrum").front(), frames.bins);
    made.reduce = [=, by_operator = made.reduce](const stage_context& context) {
        if (can_fuse(context.backend, frames.size))
            return in_one_pass(frames, kurtosis, context.backend);
        const stage transform = frames(context), reduce = by_operator(context);
        const auto run = [=](pass& tiles) {
            transform.run(tiles);
            reduce.run(tiles);
        };
        return stage{run, transform.most_rows};
    };
    made.longest_tile.on_cpu = std::max(cpu_tile_points / frames.size, fewest_cpu_rows);
    if (powers::may_fuse_on_gpu(frames.size)) {
        const auto rows_of = [&](std::uint32_t pieces) {
            return std::max(pieces / frames.pieces(), fewest_gpu_rows);
        };
        made.longest_tile.on_gpu = rows_of(stream_tile_pieces / (kurtosis ? 2 : 1));
        made.longest_tile.resident = rows_of(resident_tile_pieces);
    }
    return made;
}

} // namespace gr::cureduce

// SPDX-License-Identifier: GPL-3.0-or-later

#include "../correlate.h"
#include "../unpack.h"
#include "dispatch.h"
#include "fft.h"

#include <algorithm>
#include <complex>

namespace gr::cureduce::kernels::correlate {

namespace {

// Many templates do not fit a core's cache, so each one that is read serves several spectra.
constexpr uint32_t most_rows_together = 4;
constexpr uint32_t fewest_templates_a_row = 8;
constexpr uint32_t cached_points = 1 << 15;

template <class T>
CUREDUCE_INLINE void load_frame(const load_job* shared, uint32_t frame)
{
    const load_job work = *shared; // a copy that no store can alias
    const uint32_t start = frame * work.span.step, count = samples_in(work, frame);
    const T* in = static_cast<const T*>(work.samples) + start;
    fc32* __restrict clean = work.clean + size_t(frame) * work.span.size;
    for (size_t i = 0; i < count; ++i) {
        const fc32 x = finite_value(in[i]);
        clean[i].raw[0] = x[0], clean[i].raw[1] = x[1];
    }
    std::fill(clean + count, clean + work.span.size, fc32{});

    constexpr size_t lanes = 8;
    double energies[lanes] = {}, mean_power = 0;
    for (size_t i = 0; i < work.span.size; i += lanes)
        for (size_t lane = 0; lane < lanes; ++lane)
            energies[lane] += energy_of(clean[i + lane]);
    for (const double energy : energies)
        mean_power += energy / count;

    const float gain = work.gains[frame] = gain_for(mean_power);
    for (size_t i = 0; i < count; ++i)
        clean[i].raw[0] *= gain, clean[i].raw[1] *= gain;
    const size_t end = lesser(start + work.span.step, work.span.to);
    for (size_t at = greater(start, work.span.from); at < end; ++at)
        work.weights[at] = weight_of(work, work.power[at - work.span.from], mean_power, gain);
}

/// A sine for each sample would cost more than the FFT, so each comes from two short tables.
CUREDUCE_INLINE void mix_row(const fc32* __restrict in, fc32* __restrict out, size_t size,
                             double frequency)
{
    const auto turned = [&](size_t samples) {
        const auto turn = std::polar(1.0F, float(-2 * M_PI * turns_of(frequency, samples)));
        return fc32{{turn.real(), turn.imag()}};
    };
    constexpr size_t run = 64;
    fc32 fine[run];
    for (size_t i = 0; i < run; ++i)
        fine[i] = turned(i);
    for (size_t start = 0; start < size; start += run) {
        const fc32 coarse = turned(start);
        for (size_t i = 0; i < run; ++i) {
            const fc32 x = tapered(in[start + i], tapered(coarse, fine[i]));
            out[start + i].raw[0] = x[0], out[start + i].raw[1] = x[1];
        }
    }
}

CUREDUCE_INLINE void multiply_row(const fc32* __restrict x, const fc32* __restrict h,
                                  fc32* __restrict out, size_t size)
{
    for (size_t i = 0; i < size; ++i) {
        out[i].raw[0] = x[i][0] * h[i][0] + x[i][1] * h[i][1];
        out[i].raw[1] = x[i][0] * h[i][1] - x[i][1] * h[i][0];
    }
}

CUREDUCE_INLINE void scan_row(const bank_job* work, const fc32* values, uint32_t row,
                              uint32_t which)
{
    const frames span = work->span;
    const uint32_t start = row / work->offsets * span.step;
    candidate* pieces = work->pieces_of(row % work->offsets, which);
    const uint32_t end = lesser(start + span.step, span.to);
    float scores[strip_points];
    for (uint32_t from = greater(start, span.from), to = 0; from < end; from = to) {
        const uint32_t strip = from / span.strip(), window = span.window_of(from);
        to = lesser((strip + 1) * span.strip(), span.end_of(window));
        const fc32* c = values + (from - start);
        const float* weights = work->weights + from;
        int32_t best = 0;
        for (size_t i = 0; i < to - from; ++i) {
            scores[i] = (c[i][0] * c[i][0] + c[i][1] * c[i][1]) * weights[i];
            best = greater(best, rank_of(scores[i]));
        }
        uint32_t at = to - from - 1;
        for (uint32_t i = 0; i < to - from; ++i) // a search that stopped would not vectorise
            at = lesser(at, i | -uint32_t(rank_of(scores[i]) != best));
        pieces[strip + window] = {scores[at], from + at, c[at]};
    }
}

/// A row is one offset of one frame. An item is one template against `together` rows.
void search_items(const bank_job& work, uint32_t together, uint64_t from, uint64_t to)
{
    const cpu::frame_fft& transform = *work.transform;
    const size_t size = work.span.size;
    const cpu::frame_buffer own(size, together + 2);
    fc32 *const before = own[together], *const after = own[together + 1];
    for (uint64_t item = from; item < to; ++item) {
        const auto first = uint32_t(item / work.templates * together);
        const auto which = uint32_t(item % work.templates);
        for (uint32_t row = first; row < lesser(first + together, work.span.count * work.offsets);
             ++row) {
            if (item == from || which == 0) {
                const fc32* frame = work.clean + row / work.offsets * size;
                const double frequency = work.frequencies[work.first_offset + row % work.offsets];
                if (frequency != 0)
                    cpu::dispatch<mix_row>(frame, before, size, frequency);
                transform(frequency != 0 ? before : frame, own[row - first]);
            }
            cpu::dispatch<multiply_row>(own[row - first],
                                        work.spectra + (work.first_template + which) * size, before,
                                        size);
            if (work.values) {
                transform(before, work.values + (size_t(row) * work.templates + which) * size);
                continue;
            }
            transform(before, after);
            cpu::dispatch<scan_row>(&work, after, row, which);
        }
    }
}

} // namespace

void load_on_cpu(const load_job& work)
{
    cpu::share(work.span.count, 2.0 * work.span.size, [&](uint32_t frame, uint32_t end) {
        correlated_samples::with(work.type, [&](auto type) {
            for (; frame < end; ++frame)
                cpu::dispatch<load_frame<decltype(type)>>(&work, frame);
        });
    });
}

void fuse_on_cpu(const bank_job& work)
{
    const uint32_t together =
        std::clamp(lesser(work.templates / fewest_templates_a_row, cached_points / work.span.size),
                   1U, most_rows_together);
    cpu::share(divide_up(work.span.count * work.offsets, together) * work.templates,
               together * work.transform->nanoseconds(),
               [&](uint64_t from, uint64_t to) { search_items(work, together, from, to); });
}

void gather_on_cpu(const gather_job& work)
{
    const frames& span = work.span;
    const uint64_t candidates = divide_up(span.pieces(), span.windows()) * work.offsets;
    const auto gather_some = [&](uint64_t item, uint64_t end) {
        for (; item < end; ++item) {
            const auto window = uint32_t(item / work.templates);
            const auto which = uint32_t(item % work.templates);
            join_match(work, window, which, best_candidate(work, window, which, 0, 1));
        }
    };
    cpu::share(uint64_t(span.windows()) * work.templates, 10.0 * double(candidates), gather_some);
}

} // namespace gr::cureduce::kernels::correlate

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The arithmetic of correlate.h's steps that both backends share.

#include "correlate.h"

#include <cstring>

namespace gr::cureduce::kernels::correlate {

template <class Action>
void with_input_type(sample_type type, Action action)
{
    with_sample<s16, f32, cu8, sc8, sc16, fc32>(type, action);
}

/// A sample that is not finite would spoil its whole frame, so it counts as 0. The weights of the
/// positions that reach it are NaN.
template <class T>
CUREDUCE_INLINE fc32 finite_value(const T& x)
{
    const float i = float(x[0]) / T::unit, q = T::parts == 2 ? float(x[T::parts - 1]) / T::unit : 0;
    const bool finite = T::is_integer || i * 0 + q * 0 == 0;
    return {{finite ? i : 0, finite ? q : 0}};
}

CUREDUCE_INLINE double energy_of(const fc32& x)
{
    return multiply_add(double(x[0]), double(x[0]), double(x[1]) * x[1]);
}

/// Samples of a frame that a position reaches.
CUREDUCE_INLINE uint32_t samples_in(const gauge_job& work, uint32_t frame)
{
    return lesser(work.span.step() + work.length - 1, work.known - frame * work.span.step());
}

CUREDUCE_INLINE float gain_for(double mean_power)
{
    return mean_power == 0 ? 1 : ldexpf(1, greater(-120, lesser(-ilogb(mean_power) / 2, 120)));
}

CUREDUCE_INLINE float weight_of(const gauge_job& work, double power, double mean_power, float gain)
{
    const auto counted =
        float(greater(power, least_power_share * mean_power) * (double(gain) * gain * work.length));
    const float weight = work.normalize ? 1 / counted : 1;
    return power == 0 ? 0 : power < HUGE_VAL ? weight : NAN;
}

/// The turns of an offset over some samples, from -1/2 to 1/2.
CUREDUCE_INLINE double turns_of(double frequency, uint32_t samples)
{
    const double turns = frequency * samples;
    return turns - rint(turns);
}

/// Scores order as these do, and a NaN is above them all.
CUREDUCE_INLINE int32_t rank_of(float score)
{
    int32_t bits;
    memcpy(&bits, &score, sizeof bits);
    return bits;
}

CUREDUCE_INLINE match no_match() { return {-1, never, {}, 0, 0}; }

/// The greater score, then the earlier position, then the earlier offset.
CUREDUCE_INLINE match better(const match& x, const match& y)
{
    if (is_nan(x.score) != is_nan(y.score))
        return is_nan(x.score) ? x : y;
    if (x.score != y.score && !is_nan(x.score))
        return x.score > y.score ? x : y;
    if (x.position != y.position)
        return x.position < y.position ? x : y;
    return x.offset <= y.offset ? x : y;
}

/// The best of every `lanes`-th of the candidates that one template has in one window.
CUREDUCE_INLINE match best_candidate(const bank_job& work, uint32_t window, uint32_t which,
                                     uint32_t lane, uint32_t lanes)
{
    const frames& span = work.span;
    const uint32_t first = span.start_of(window) / span.strip;
    const uint32_t strips = (span.end_of(window) - 1) / span.strip + 1 - first;
    match best = no_match();
    for (uint32_t i = lane; i < strips * work.offsets; i += lanes) {
        const uint32_t offset = i / strips;
        const candidate found = work.pieces_of(offset, which)[first + i % strips + window];
        double score = found.score;
        if (work.energies) {
            const double gain = work.gains[found.position / span.step()];
            score *= work.energies[work.first_template + which] / (gain * gain);
        }
        best = better(best, {score, work.origin + found.position, found.value,
                             work.first_offset + offset, found.position % span.step()});
    }
    return best;
}

CUREDUCE_INLINE match& match_of(const bank_job& work, uint32_t window, uint32_t which)
{
    return work.matches[size_t(window) * work.all_templates + work.first_template + which];
}

CUREDUCE_INLINE void begin_match(const settle_job& work, uint64_t index)
{
    work.matches[index] = index < work.templates && work.goes_on ? work.open[index] : no_match();
}

CUREDUCE_INLINE void finish(const settle_job& work, const match& best, const output& out)
{
    const double frequency = is_nan(best.score) ? best.score : work.frequencies[best.offset];
    if (out.wants(peak_port))
        out.at(peak_port).real(work.normalize ? lesser(best.score, 1.0) : best.score);
    if (out.wants(index_port))
        out.position(index_port, best.position);
    if (out.wants(frequency_port))
        out.at(frequency_port).real(frequency);
    if (out.wants(phase_port)) {
        // The mixer started with the frame, and the template starts at the position.
        const double turns = turns_of(frequency, best.into_frame) -
                             atan2f(best.value[1], best.value[0]) / (2 * M_PI);
        out.at(phase_port).real(best.score == 0 ? 0 : 2 * M_PI * (turns - rint(turns)));
    }
}

/// Chains of matches that can be settled apart.
CUREDUCE_INLINE uint64_t chains_in(const settle_job& work)
{
    return (work.cumulative ? 1 : work.windows) * work.templates;
}

CUREDUCE_INLINE void settle_chain(const settle_job& work, uint64_t chain)
{
    const uint64_t all = work.windows * work.templates;
    match best = no_match();
    for (uint64_t index = chain; index < all; index += chains_in(work)) {
        const uint64_t window = index / work.templates, which = index % work.templates;
        best = better(best, work.matches[index]);
        if (window < work.results)
            finish(
                work, best,
                output(work.to, work.first_value + index, work.origin + window * work.origin_step));
        if (window + 1 == work.windows)
            work.open[which] = best;
    }
}

} // namespace gr::cureduce::kernels::correlate

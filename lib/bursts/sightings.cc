// SPDX-License-Identifier: GPL-3.0-or-later

#include "sightings.h"

#include "growth.h"
#include "kernels/interruption.h"
#include "spill.h"

#include <numeric>

namespace gr::cureduce::bursts {

namespace {

constexpr std::size_t most_sightings = 4096;
// What touches a signal and is weaker by more than this is its spill, and not a part of it.
constexpr float part_share = 0.1F;
// A transmitter may leak before and after a burst, for this share of its length.
constexpr std::int64_t ramp_share = 16;

sighting measure(picture& cells, const area& signal)
{
    const auto floor = cells.floor().levels.begin();
    const span &rows = signal[in_time], &band = signal[in_frequency];
    sighting seen{signal,
                  {exact_edges(cells, signal, in_time), exact_edges(cells, signal, in_frequency)},
                  cells.total(signal).mean(),
                  rows == cells.whole()[in_time]};
    const double in_band = std::accumulate(floor + band.from, floor + band.to, 0.0);
    std::vector<float> shares(band.size());
    std::transform(floor + band.from, floor + band.to, shares.begin(),
                   [&](float level) { return float(level / in_band); });
    std::int64_t row = rows.from;
    for (const tally& line : cells.profile(in_time, signal, shares.data())) {
        const double noise = in_band * cells.gain_at(row++);
        seen.energy.push_back(noise * ((line.cells > 0 ? line.mean() : seen.level) - 1));
        seen.noise += noise / double(rows.size() * band.size());
    }
    return seen;
}

/// Whether the weaker lies beside the stronger and keeps to its time, or carries on its slope.
bool is_attached(const sighting& weaker, const sighting& stronger)
{
    const span &rows = weaker.cells[in_time], &band = weaker.cells[in_frequency];
    const span &own_rows = stronger.cells[in_time], &own_band = stronger.cells[in_frequency];
    const std::int64_t slack = leaked_bins(stronger.level) + 2 + own_band.size() / 50;
    if (rows.overlap(own_rows) < -1 || band.overlap(own_band) < -slack)
        return false;
    const std::int64_t common = rows.overlap(own_rows.widened(2));
    const auto [shorter, longer] = std::minmax({rows.size(), own_rows.size()});
    const bool has_same_time = 5 * common >= 4 * longer;
    if (weaker.level < part_share * stronger.level) {
        const span with_ramps = own_rows.widened(2 + own_rows.size() / ramp_share);
        return (has_same_time && !stronger.is_endless) ||
               (5 * rows.overlap(with_ramps) >= 4 * rows.size() &&
                band.size() <= 2 * own_band.size() + 2 * slack);
    }
    return has_same_time ||
           rows.overlap(own_rows) <= std::min<std::int64_t>(shorter - 1, 2) + shorter / 4;
}

void add_part(sighting& whole, const sighting& part)
{
    const span rows = whole.cells[in_time].joined(part.cells[in_time]);
    whole.energy.insert(whole.energy.begin(), whole.cells[in_time].from - rows.from, 0);
    whole.energy.resize(rows.size());
    for (std::size_t i = 0; i < part.energy.size(); ++i)
        whole.energy[part.cells[in_time].from - rows.from + i] += part.energy[i];
    for (const axis along : {in_time, in_frequency}) {
        whole.cells[along] = whole.cells[along].joined(part.cells[along]);
        whole.edges[along] = {std::min(whole.edges[along][0], part.edges[along][0]),
                              std::max(whole.edges[along][1], part.edges[along][1])};
    }
}

/// Adds a sighting to those that it is attached to, and so perhaps joins them. It says if it has.
bool attach(std::vector<sighting>& found, const sighting& next)
{
    auto first = found.end();
    for (auto each = found.begin(); each != found.end(); ++each) {
        const bool is_weaker = next.level <= each->level;
        if (!(is_weaker ? is_attached(next, *each) : is_attached(*each, next)))
            continue;
        if (next.level < part_share * each->level)
            return true;
        if (first == found.end()) {
            first = each;
            add_part(*first, next);
        } else {
            add_part(*first, *each);
            each = found.erase(each) - 1;
        }
    }
    return first != found.end();
}

} // namespace

std::vector<sighting> find_sightings(picture& cells, seed_finder& seeds, const resolution& grid,
                                     const span& counted, std::uint64_t& forced_out)
{
    std::vector<sighting> found;
    seeds.start();
    while (const std::optional<area> seed = seeds.next()) {
        kernels::interruptible::check();
        sighting next = measure(cells, grow(cells, *seed, grid.frames, seeds.weakest()));
        mask_with_spill(cells, next.cells, next.level, grid);
        cells.mask(*seed);
        if (found.size() == most_sightings)
            forced_out +=
                counted.overlap({next.cells[in_time].from, next.cells[in_time].from + 1}) > 0;
        else if (next.level > 1 && !attach(found, next))
            found.push_back(std::move(next));
    }
    return found;
}

} // namespace gr::cureduce::bursts

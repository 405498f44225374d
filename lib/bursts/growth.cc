// SPDX-License-Identifier: GPL-3.0-or-later

// A line is one row or one bin of an area. Its evidence is the logarithm of how much likelier it is
// to hold the signal than noise alone.

#include "growth.h"

#include <cmath>

namespace gr::cureduce::bursts {

namespace {

// Growth ends at a gap with this much evidence against it, whatever lies beyond.
constexpr float gap_evidence = 12;
// A masked line may hide the signal, so crossing any number of them costs only so much.
constexpr float masked_evidence = 0.5F, most_masked_evidence = 6;
// A strong signal may fade to this level over the floor, and still be the same signal.
constexpr float fading_level = 4;
constexpr float skirt_share = 0.02F; // 17 dB below the mean
constexpr int most_refits = 4;

class grower
{
public:
    grower(picture& cells, const area& seed, std::uint32_t frames, float weakest)
        : d_picture(cells), d_powers(float(frames) / 2), d_weakest(weakest), d_area(seed)
    {
        expect(cells.total(seed));
    }

    area fit()
    {
        for (int refit = 0; refit < most_refits; ++refit) {
            for (area last{}; !(last == d_area);) {
                last = d_area;
                for (const axis along : {in_time, in_frequency})
                    for (const int outwards : {-1, 1})
                        extend(along, outwards);
            }
            const area grown = d_area;
            shrink(in_time);
            shrink(in_frequency);
            if (d_area == grown)
                break;
        }
        return d_area;
    }

private:
    void expect(const tally& signal)
    {
        d_total = signal;
        const float level = std::clamp(signal.mean(), d_weakest, std::max(fading_level, d_weakest));
        d_weight = d_powers * std::log(level);
        d_even =
            std::max(level * std::log(level) / (level - 1), 1 + (signal.mean() - 1) * skirt_share);
    }

    float evidence(const tally& line) const { return d_weight * (line.sum / d_even - line.cells); }

    void extend(axis along, int outwards)
    {
        std::int64_t& edge = outwards < 0 ? d_area[along].from : d_area[along].to;
        tally added, total = d_total;
        float since_best = 0, for_masks = 0;
        area ahead = d_area;
        for (std::int64_t at = edge, step = 4; since_best > -gap_evidence; step *= 2) {
            ahead[along] = (outwards < 0 ? span{at - step, at} : span{at, at + step})
                               .within(d_picture.whole()[along]);
            const std::vector<tally>& lines = d_picture.profile(along, ahead);
            if (lines.empty())
                break;
            for (std::size_t i = 0; i < lines.size() && since_best > -gap_evidence; ++i) {
                const tally& line = lines[outwards < 0 ? lines.size() - 1 - i : i];
                at += outwards;
                added.add(line);
                since_best += evidence(line);
                if (line.cells == 0 && for_masks < most_masked_evidence)
                    for_masks += masked_evidence, since_best -= masked_evidence;
                if (since_best > 0) {
                    edge = at;
                    total.add(std::exchange(added, {}));
                    since_best = for_masks = 0;
                }
            }
        }
        expect(total);
    }

    /// Keeps the run of lines with the most evidence.
    void shrink(axis along)
    {
        const std::vector<tally>& lines = d_picture.profile(along, d_area);
        span best{0, std::int64_t(lines.size())};
        tally in_best = d_total, in_run;
        double most = 0, sum = 0;
        for (std::int64_t from = 0, i = 0; i < std::int64_t(lines.size()); ++i) {
            if (sum <= 0)
                from = i, sum = 0, in_run = {};
            sum += evidence(lines[i]);
            in_run.add(lines[i]);
            if (sum > most)
                most = sum, best = {from, i + 1}, in_best = in_run;
        }
        d_area[along] = {d_area[along].from + best.from, d_area[along].from + best.to};
        expect(in_best);
    }

    picture& d_picture;
    const float d_powers; ///< independent ones in a cell
    const float d_weakest;
    area d_area;
    tally d_total;
    float d_weight = 0;
    float d_even = 1; ///< the level that is no evidence either way
};

} // namespace

area grow(picture& cells, const area& seed, std::uint32_t frames_in_row, float weakest)
{
    return grower(cells, seed, frames_in_row, weakest).fit();
}

std::array<double, 2> exact_edges(picture& cells, const area& signal, axis along)
{
    const std::vector<tally>& lines = cells.profile(along, signal);
    const std::size_t count = lines.size(), outer = count > 4 ? 2 : 1;
    tally full;
    for (std::size_t i = 0; i < count; ++i)
        if (count > 4 && i >= outer && i + outer < count)
            full.add(lines[i]);
        else if (count <= 4 && lines[i].mean() > full.mean())
            full = lines[i];

    const span &own = signal[along], &whole = cells.whole()[along];
    std::array<double, 2> edges{double(own.from), double(own.to)};
    for (std::size_t i = 0; i < outer && full.mean() > 1; ++i) {
        const auto unfilled = [&](const tally& line) {
            return 1 - std::clamp((line.mean() - 1) / (full.mean() - 1), 0.0F, 1.0F);
        };
        edges[0] += own.from > whole.from ? unfilled(lines[i]) : 0;
        edges[1] -= own.to < whole.to ? unfilled(lines[count - 1 - i]) : 0;
    }
    return edges;
}

} // namespace gr::cureduce::bursts

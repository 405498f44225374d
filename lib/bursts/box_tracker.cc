// SPDX-License-Identifier: GPL-3.0-or-later

// Twice in each history, the floor is brought up to date and the newest rows are searched. A round
// settles all but the last few of those, and sees as many on either side of what it settles:
//
//     round 1    | settles           | ... |
//     round 2                  | ... | settles           | ... |
//
// So both rounds see enough of a transmission that crosses the line between them. A track joins
// their sightings, and those that `hold` bridges, and becomes a box when no more can follow.
//
// Each floor follows from the last, but a search needs nothing of the round before. So while input
// is waiting, several rounds are put off and then searched by a thread each.

#include "box_tracker.h"

#include "kernels/cpu/threads.h"
#include "lanes.h"
#include "sightings.h"

#include <deque>
#include <list>

namespace gr::cureduce::bursts {

namespace {

constexpr double hann_noise_bins = 1.5;
constexpr std::int64_t context_share = 8;
// The rounds that may be put off, and the cells in all their histories.
constexpr std::size_t most_rounds = 8, most_round_cells = 8 << 20;
// To search a strip: for each of its bins, and for each cell of its changing patches.
constexpr double nanoseconds_a_bin = 1, nanoseconds_a_cell = 10;

struct search_round {
    span settling;
    strip_list strips; ///< none until the floor is known
    floor_estimate floor;
    std::vector<sighting> sightings;
    std::uint64_t forced_out = 0;
};

/// What one thread searches with, from round to round.
struct searcher {
    explicit searcher(const resolution& grid) : cells(grid), seeds(cells, grid) {}

    picture cells;
    seed_finder seeds;
};

struct track {
    area seen; ///< its latest sighting, even beyond the settled rows
    std::array<std::array<double, 2>, 2> edges;
    double energy = 0;
    double noise = 0; ///< in a cell, added up over `rows`
    double rows = 0;
    bool has_sent = false;
};

class box_tracker : public tracker
{
public:
    box_tracker(const resolution& grid, std::uint64_t hold, double factor)
        : d_grid(grid), d_factor(factor), d_hold(double(hold) / grid.row_samples()),
          d_context(std::max<std::int64_t>(grid.history / context_share, grid.strip.rows)),
          d_most_rounds(std::clamp<std::size_t>(most_round_cells / grid.history / grid.bins(), 1,
                                                most_rounds))
    {
    }

    void begin(std::uint64_t first_item) override
    {
        d_first_item = first_item;
        d_rows = d_settled = d_searched = 0;
        d_put_off = 0;
        d_strips.clear();
        d_tracks.clear();
        d_floor.forget();
    }

    void add(const kernels::job& work) override
    {
        const std::int64_t history = d_grid.history;
        for (std::uint64_t tile = 0, results = 0; tile < work.tiles.count; ++tile) {
            const float* state =
                static_cast<const float*>(work.states) + tile * d_grid.strip.floats();
            if (tile + 1 < work.tiles.count) // a GPU wrote it, so it is in no cache
                prefetch(state + d_grid.strip.floats(), d_grid.strip.cells_of(0));
            add_strip(state, work.tiles.locate(tile).rows);
            const bool is_halfway =
                d_searched > 0 && d_searched % history == 0 && d_rows - d_searched >= history / 2;
            if (d_rows % history == 0) {
                d_floor.learn(last_history());
                add_round(d_rows - d_context);
                give(work.to, results++);
            } else if (is_halfway) {
                d_floor.learn_gains(last_history());
                add_round(d_rows - d_context);
            }
        }
    }

    void catch_up() override
    {
        const std::size_t count = std::exchange(d_put_off, 0);
        if (count == 0)
            return;
        double nanoseconds = 1;
        for (std::size_t i = 0; i < count; ++i)
            for (const strip* each : d_rounds[i].strips)
                nanoseconds += nanoseconds_a_bin * d_grid.bins() +
                               nanoseconds_a_cell * double(each->cells.size());
        kernels::cpu::share(count, nanoseconds / double(count),
                            [&](std::uint64_t from, std::uint64_t to) {
                                for (std::uint64_t i = from; i < to; ++i)
                                    search(d_rounds[i], d_searchers[from]);
                            });
        for (std::size_t i = 0; i < count; ++i)
            settle(d_rounds[i]);
    }

    void end() override
    {
        if (d_rows > 0) {
            d_floor.learn(last_history());
            add_round(d_rows);
        }
        catch_up();
        for (track& each : d_tracks)
            send(each, false);
        d_tracks.clear();
    }

    void give(const kernels::destination& to, std::uint64_t which) const override
    {
        if (!kernels::output(to, which * d_grid.bins()).wants(0))
            return;
        const floor_estimate& floor = d_floor.estimate();
        double gain = 0;
        for (const float each : floor.gains)
            gain += each / double(floor.gains.size());
        for (std::uint32_t bin = 0; bin < d_grid.bins(); ++bin)
            kernels::output(to, which * d_grid.bins() + bin)
                .at(0)
                .level(d_floor.is_known() ? floor.levels[bin] * gain : 0);
    }

private:
    bool is_past(const strip& each) const
    {
        return each.first_row + each.rows + d_grid.history <= d_rows;
    }

    strip_list last_history() const
    {
        strip_list recent;
        for (const strip& each : d_strips)
            if (!is_past(each))
                recent.push_back(&each);
        return recent;
    }

    void add_strip(const float* state, std::uint32_t rows)
    {
        const std::int64_t first_row = std::exchange(d_rows, d_rows + rows);
        for (; d_put_off == 0 && !d_strips.empty() && is_past(d_strips[0]); d_strips.pop_front())
            d_spare_strips.push_back(std::move(d_strips[0]));
        strip& next = d_strips.emplace_back();
        if (!d_spare_strips.empty()) {
            next = std::move(d_spare_strips.back());
            d_spare_strips.pop_back();
        }
        next.first_row = first_row;
        next.rows = rows;
        next.read(state, d_grid);
    }

    void add_round(std::int64_t end)
    {
        if (d_put_off == d_rounds.size()) {
            d_rounds.emplace_back();
            d_searchers.emplace_back(d_grid);
        }
        search_round& next = d_rounds[d_put_off++];
        next.settling = {std::exchange(d_settled, end), end};
        d_searched = d_rows;
        next.forced_out = 0;
        next.strips.clear();
        if (d_floor.is_known()) {
            next.strips = last_history();
            next.floor = d_floor.estimate();
            const auto is_unseen = [&](const strip* each) {
                return each->first_row + each->rows <= next.settling.from - d_context;
            };
            const auto unseen = std::count_if(next.strips.begin(), next.strips.end(), is_unseen);
            next.strips.erase(next.strips.begin(), next.strips.begin() + unseen);
            next.floor.gains.erase(next.floor.gains.begin(), next.floor.gains.begin() + unseen);
        }
        if (d_put_off == d_most_rounds)
            catch_up();
    }

    void search(search_round& own, searcher& with) const
    {
        if (own.strips.empty())
            return own.sightings.clear();
        with.cells.show(own.strips, own.floor);
        own.sightings =
            find_sightings(with.cells, with.seeds, d_grid, own.settling, own.forced_out);
        std::stable_sort(own.sightings.begin(), own.sightings.end(),
                         [](const auto& x, const auto& y) {
                             return x.cells[in_time].from < y.cells[in_time].from;
                         });
    }

    void settle(const search_round& done)
    {
        const std::int64_t end = done.settling.to;
        forced_out += done.forced_out;
        for (const sighting& each : done.sightings)
            if (each.cells[in_time].from < end)
                follow(each, done.settling);

        // The next round may see an end a little later, and must still find its track.
        const double last_open = double(end) - d_hold - double(d_context) / 2 - 1;
        for (auto each = d_tracks.begin(); each != d_tracks.end();)
            if (double(each->seen[in_time].to) < last_open) {
                send(*each, false);
                each = d_tracks.erase(each);
            } else {
                ++each;
            }
    }

    /// How well a sighting carries on a track, or 0 if it does not.
    double likeness(const track& earlier, const sighting& next) const
    {
        const span &band = next.cells[in_frequency], &own_band = earlier.seen[in_frequency];
        const span &rows = next.cells[in_time], &own_rows = earlier.seen[in_time];
        const auto common = double(band.overlap(own_band));
        if (common <= 0 || next.edges[in_time][0] > double(own_rows.to) + d_hold + 1 ||
            double(rows.to) + d_hold + 1 < earlier.edges[in_time][0])
            return 0;
        const auto [narrower, wider] = std::minmax({band.size(), own_band.size()});
        // A burst that crosses a carrier is not a part of it.
        const bool follows = rows.from + 2 >= own_rows.to && rows.to > own_rows.to;
        const bool is_alike =
            follows ? 2 * common >= double(narrower) : 3 * common >= double(wider);
        return is_alike ? common / double(wider) : 0;
    }

    void follow(const sighting& next, const span& settling)
    {
        const span& rows = next.cells[in_time];
        track* own = nullptr;
        double most = 0;
        for (track& each : d_tracks)
            if (const double score = likeness(each, next); score > most)
                most = score, own = &each;
        if (rows.to <= settling.from) // the last round has dealt with it
            return;

        span added = rows.within(settling);
        auto edges = next.edges;
        edges[in_time][1] = std::min(edges[in_time][1], double(settling.to));
        if (!own) {
            // No box that has been sent reaches further than this.
            added.from = std::max(rows.from, settling.from - d_context / 2);
            edges[in_time][0] = std::max(edges[in_time][0], double(added.from));
            own = &d_tracks.emplace_back(track{next.cells, edges});
        } else if (const double seam = std::max(own->edges[in_time][1], edges[in_time][0]);
                   sends_pieces && seam < edges[in_time][1] &&
                   edges[in_time][1] - own->edges[in_time][0] > d_grid.history) {
            own->edges[in_time][1] = edges[in_time][0] = seam;
            const bool has_sent = send(*own, true);
            *own = {next.cells, edges};
            own->has_sent = has_sent;
        }
        if (rows.to >= own->seen[in_time].to)
            own->seen = next.cells;
        own->edges[in_time][1] = std::max(own->edges[in_time][1], edges[in_time][1]);
        own->edges[in_frequency] = {std::min(own->edges[in_frequency][0], edges[in_frequency][0]),
                                    std::max(own->edges[in_frequency][1], edges[in_frequency][1])};
        for (std::int64_t row = added.from; row < added.to; ++row)
            own->energy += next.energy[row - rows.from];
        own->noise += next.noise * double(added.size());
        own->rows += double(added.size());
    }

    /// A row is centred on its frames. The run's first and last rows reach to its ends.
    std::int64_t item_at(double row) const
    {
        const double lead = d_grid.fft_size - d_grid.step;
        const double before = row == 0 ? 0 : row == double(d_rows) ? lead : lead / 2;
        return std::int64_t(d_first_item) + std::llround(row * d_grid.row_samples() + before);
    }

    double frequency_at(double bin) const
    {
        return std::clamp((bin - 0.5 - d_grid.dc_bin()) / d_grid.fft_size,
                          d_grid.is_one_sided() ? 0 : -0.5, 0.5);
    }

    /// Once a piece has been sent, the rest follows however weak it is.
    bool send(const track& done, bool continues)
    {
        const auto &rows = done.edges[in_time], &band = done.edges[in_frequency];
        const double in_row = done.energy / (rows[1] - rows[0]);
        const double snr = in_row / (done.noise / done.rows * (band[1] - band[0]));
        const box_piece piece{{item_at(rows[0]), item_at(rows[1]) - item_at(rows[0]),
                               frequency_at(band[0]), frequency_at(band[1]),
                               10 * std::log10(std::max(snr, 0.0)),
                               std::max(in_row, 0.0) / hann_noise_bins * d_factor},
                              continues};
        const bool is_worthy = piece.count > 0 && snr > 0 && !(threshold > piece.snr_db);
        if (is_worthy || done.has_sent)
            found.push_back(piece);
        return is_worthy || done.has_sent;
    }

    const resolution d_grid;
    const double d_factor;
    const double d_hold;          ///< rows
    const std::int64_t d_context; ///< rows that a round sees beyond those that it settles
    const std::size_t d_most_rounds;

    std::uint64_t d_first_item = 0;
    std::int64_t d_rows = 0;
    std::int64_t d_searched = 0; ///< the rows that there were at the last round
    std::int64_t d_settled = 0;
    std::deque<strip> d_strips;        ///< of the last history, and of rounds that are put off
    std::vector<strip> d_spare_strips; ///< whose memory is used again
    std::list<track> d_tracks;

    noise_floor d_floor{d_grid};
    std::deque<search_round> d_rounds; ///< their memory is used again
    std::size_t d_put_off = 0;         ///< the first so many have yet to be searched
    std::deque<searcher> d_searchers;
};

} // namespace

std::unique_ptr<tracker> make_box_tracker(const resolution& grid, std::uint64_t hold, double factor)
{
    return std::make_unique<box_tracker>(grid, hold, factor);
}

} // namespace gr::cureduce::bursts

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "picture.h"

#include <optional>
#include <queue>

namespace gr::cureduce::bursts {

/// Finds small areas that are too strong to be noise, the strongest first. A box grows from each.
class seed_finder
{
public:
    seed_finder(picture& cells, const resolution& grid) : d_picture(cells), d_grid(grid) {}

    /// Starts on what the picture now shows.
    void start();
    /// The caller must mask a seed before it asks for the next.
    std::optional<area> next();

    /// The least that a seed stands above the floor. Less could be an error of the floor's.
    float weakest() const { return d_weakest; }

private:
    struct seed {
        float level = 0;
        area cells;
    };
    struct candidate {
        float level; ///< that its best seed cannot exceed
        std::uint32_t strip;
        std::uint32_t patch;

        bool operator<(const candidate& other) const
        {
            return std::tie(level, other.strip, other.patch) < std::tie(other.level, strip, patch);
        }
    };

    seed best_in(const candidate& place);
    void search(const candidate& place, seed& best);
    static void search_for(seed_finder* self, const candidate* place, seed* best)
    {
        self->search(*place, *best);
    }
    void try_widths(const float* sums, std::size_t runs, const area& first_run, seed& best);
    float threshold(std::int64_t rows, std::size_t width_number);

    picture& d_picture;
    const resolution d_grid;
    float d_allowance = 1;
    float d_weakest = 1;
    std::vector<std::array<float, 4>> d_quantiles; ///< of noise, by rows and width
    std::priority_queue<candidate> d_candidates;
};

} // namespace gr::cureduce::bursts

// SPDX-License-Identifier: GPL-3.0-or-later

#include "detections.h"

#include "kernels/correlate.h"

namespace gr::cureduce {

void find_detections(const recipe& reduction, const batch& work, const result_pointers& results,
                     const tag_router& tags, std::vector<detection>& found)
{
    using namespace kernels::correlate;
    result_pointers of_port{};
    for (std::size_t p = 0; p < results.size(); ++p)
        of_port[reduction.operator_ports[p]] = results[p];
    const auto search = [&](auto number) {
        const auto values = [&](port which) {
            return reinterpret_cast<const decltype(number)*>(of_port[which]);
        };
        const auto* positions = reinterpret_cast<const std::int64_t*>(of_port[index_port]);
        const std::uint64_t step = work.rows.cumulative ? 0 : work.rows.grid.hop;
        const double threshold = *work.setup.threshold;
        for (std::uint64_t i = 0; i < work.results * reduction.bins; ++i) {
            if (!(values(peak_port)[i] >= threshold))
                continue;
            const std::uint64_t item = work.first_item + i / reduction.bins * step + positions[i];
            found.push_back({std::uint32_t(i % reduction.bins), item, values(peak_port)[i],
                             values(frequency_port)[i], values(phase_port)[i], tags.time_of(item)});
        }
    };
    if (reduction.format.number == sample_type::f32)
        search(float());
    else
        search(double());
}

} // namespace gr::cureduce

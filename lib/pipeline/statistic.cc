// SPDX-License-Identifier: GPL-3.0-or-later

#include "statistic.h"

namespace gr::cureduce {

statistic statistic_of(const kernels::kernel_set& code, std::uint32_t bins)
{
    statistic made;
    made.reduce = [&code](const stage_context& context) {
        return stage{[&code, &backend = context.backend](pass& tiles) {
            // A third input meets the output of the first two, and so on.
            kernels::job work = tiles.job;
            work.a = tiles.inputs[0];
            for (std::size_t i = 1; i == 1 || i < tiles.inputs.size(); ++i) {
                work.b = i < tiles.inputs.size() ? tiles.inputs[i] : nullptr;
                backend.run(code.reduce, work);
                work.a = work.to.port[0];
            }
        }};
    };
    made.code = &code;
    made.states = made.values = bins;
    return made;
}

statistic statistic_of(kernels::total_word kind, std::uint32_t sums, const input_wiring& inputs,
                       const tile_summer& sum_tiles)
{
    statistic made;
    made.reduce = [=](const stage_context& context) {
        queue& backend = context.backend;
        sum_tiles(backend, {}, {}, nullptr); // an empty job loads the kernel
        return stage{[=, &backend, list = input_list(backend, inputs)](pass& tiles) mutable {
            sum_tiles(backend, list.locate(tiles.inputs), tiles.job.tiles,
                      static_cast<std::int64_t*>(tiles.job.states) + tiles.job.first_value);
        }};
    };
    made.code = &kernels::family("totals")[std::size_t(kind)];
    made.states = sums;
    made.merges_in_turn = kind == kernels::total_word::real;
    return made;
}

} // namespace gr::cureduce

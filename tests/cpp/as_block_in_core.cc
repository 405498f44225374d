// SPDX-License-Identifier: GPL-3.0-or-later
#include "as_block.h"
#include "lib/catalog/arguments.h"

#include <gnuradio/cureduce/arrays.h>

namespace gr::cureduce::test {

block_results run_as_block(const std::string& name, std::uint64_t window, const options& opts,
                           const std::vector<raw_input>& inputs, std::uint64_t fft_size)
{
    keywords given = keywords_of(opts, window);
    given["fft_size"] = std::int64_t(fft_size);
    const array_reduction reduction(name, given);
    const std::uint64_t items =
        inputs[0].bytes.size() / inputs[0].sample_size / reduction.item_samples();
    std::vector<const void*> in;
    in.reserve(inputs.size());
    for (const raw_input& each : inputs) {
        in.push_back(each.bytes.data());
    }
    block_results results{reduction.ports(), {}};
    std::vector<void*> out;
    for (const port_info& port : results.ports) {
        const std::size_t bytes = reduction.results_in(items) * port.vlen * size_of(port.type);
        out.push_back(results.bytes.emplace_back(bytes).data());
    }
    reduction.run(in, items, out);
    return results;
}

} // namespace gr::cureduce::test

// SPDX-License-Identifier: GPL-3.0-or-later
#include "as_block.h"

#include <gnuradio/blocks/vector_sink.h>
#include <gnuradio/blocks/vector_source.h>
#include <gnuradio/cureduce/block.h>
#include <gnuradio/top_block.h>

namespace gr::cureduce::test {

block_results run_as_block(const std::string& name, std::uint64_t window, const options& opts,
                           const std::vector<raw_input>& inputs, std::uint64_t fft_size)
{
    const block::sptr made = block::make(name, window, opts, fft_size);
    const auto graph = make_top_block("trial");
    for (int port = 0; port < int(inputs.size()); ++port) {
        const auto* first = reinterpret_cast<const std::uint8_t*>(inputs[port].bytes.data());
        const std::vector<std::uint8_t> bytes(first, first + inputs[port].bytes.size());
        graph->connect(blocks::vector_source_b::make(
                           bytes, false, made->input_signature()->sizeof_stream_item(port)),
                       0, made, port);
    }
    std::vector<blocks::vector_sink_b::sptr> sinks;
    for (int port = 0; port < int(made->ports().size()); ++port) {
        sinks.push_back(
            blocks::vector_sink_b::make(made->output_signature()->sizeof_stream_item(port), 1));
        graph->connect(made, port, sinks.back(), 0);
    }
    graph->run();
    block_results results{made->ports(), {}};
    for (const auto& sink : sinks) {
        const std::vector<std::uint8_t> bytes = sink->data();
        const auto* first = reinterpret_cast<const std::byte*>(bytes.data());
        results.bytes.emplace_back(first, first + bytes.size());
    }
    return results;
}

} // namespace gr::cureduce::test

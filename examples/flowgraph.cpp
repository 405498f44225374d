// SPDX-License-Identifier: GPL-3.0-or-later
// The mean and deviation of 16-bit samples, in a C++ flowgraph.

#include <gnuradio/blocks/vector_sink.h>
#include <gnuradio/blocks/vector_source.h>
#include <gnuradio/cureduce/blocks.h>
#include <gnuradio/top_block.h>

#include <iostream>
#include <numeric>

int main()
try {
    std::vector<std::int16_t> ramp(3000);
    std::iota(ramp.begin(), ramp.end(), 0);

    gr::cureduce::options options;
    options.dtype = "s16";
    const auto moments = gr::cureduce::mean_stddev::make(1000, options);
    const auto means = gr::blocks::vector_sink_f::make();
    const auto deviations = gr::blocks::vector_sink_f::make();

    const auto flowgraph = gr::make_top_block("moments");
    flowgraph->connect(gr::blocks::vector_source_s::make(ramp), 0, moments, 0);
    flowgraph->connect(moments, 0, means, 0);
    flowgraph->connect(moments, 1, deviations, 0);
    flowgraph->run();

    std::cout << "backend: " << moments->backend() << '\n';
    for (std::size_t window = 0; window < means->data().size(); ++window) {
        std::cout << "mean " << means->data()[window] << ", deviation "
                  << deviations->data()[window] << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cureduce/blocks.h>

int main()
{
    const auto block = gr::cureduce::mean_stddev::make(1024);
    return block->window() == 1024 && block->ports().size() == 2 ? 0 : 1;
}

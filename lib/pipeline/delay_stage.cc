// SPDX-License-Identifier: GPL-3.0-or-later

#include "stage.h"

namespace gr::cureduce {

namespace {

class delayed_input : public stage
{
public:
    explicit delayed_input(std::size_t bytes) : d_bytes(bytes) {}

    void run(pass& tiles) override { tiles.inputs.push_back(tiles.inputs[0] - d_bytes); }

private:
    const std::size_t d_bytes;
};

} // namespace

stage_factory delay_stage(std::size_t bytes)
{
    return [=](const stage_context&) { return std::make_unique<delayed_input>(bytes); };
}

} // namespace gr::cureduce

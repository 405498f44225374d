// SPDX-License-Identifier: GPL-3.0-or-later

#include "stage.h"

namespace gr::cureduce {

namespace {

class repeated_table : public stage
{
public:
    explicit repeated_table(const stage_context& context)
        : d_mirror(context.backend.make_mirror(context.first_table->size()))
    {
        load(context.first_table);
    }

    void run(pass& tiles) override
    {
        if (tiles.table != d_loaded)
            load(tiles.table);
        tiles.inputs.push_back(d_address);
        tiles.job.tiles.b_repeats = true;
    }

private:
    void load(const constants& table)
    {
        d_address = d_mirror->load(table->data());
        d_loaded = table;
    }

    const std::unique_ptr<mirror> d_mirror;
    constants d_loaded;
    const std::byte* d_address = nullptr;
};

} // namespace

stage_factory table_stage()
{
    return [](const stage_context& context) { return std::make_unique<repeated_table>(context); };
}

} // namespace gr::cureduce

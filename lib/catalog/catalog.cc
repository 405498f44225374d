// SPDX-License-Identifier: GPL-3.0-or-later

#include "catalog.h"

#include <algorithm>

namespace gr::cureduce {

namespace {

std::vector<catalog_entry (*)()>& enrolled()
{
    static std::vector<catalog_entry (*)()> all;
    return all;
}

/// Adds the options that follow from its other fields.
catalog_entry completed(catalog_entry entry)
{
    const auto insert_before = [&](const option& row, const auto& is_next) {
        option_list& all = entry.options;
        all.insert(std::find_if(all.begin(), all.end(), is_next), row);
    };
    if (entry.degree > 0) {
        option row = full_scale_option();
        if (entry.find("normalize"))
            row = row.checked("A normalised result has no Full Scale",
                              "@full_scale is None or not @normalize");
        insert_before(row, [](const auto& next) { return next.topic == option_topic::windows; });
    }
    if (entry.ports.size() > 1) // near the top of the dialog, where it will be seen
        insert_before(outputs_option(entry.ports),
                      [](const auto& next) { return next.example != 0; });
    return entry;
}

} // namespace

enrolment::enrolment(std::initializer_list<catalog_entry (*)()> entries)
{
    enrolled().insert(enrolled().end(), entries);
}

const std::vector<catalog_entry>& catalog()
{
    // Never destroyed: blocks may still be made while the process exits.
    static const auto* const entries = [] {
        auto* all = new std::vector<catalog_entry>;
        for (const auto make : enrolled())
            all->push_back(completed(make()));
        std::sort(all->begin(), all->end(),
                  [](const auto& x, const auto& y) { return x.name < y.name; });
        return all;
    }();
    return *entries;
}

const std::vector<reduction_info>& reductions()
{
    static const auto* const all =
        new std::vector<reduction_info>(catalog().begin(), catalog().end());
    return *all;
}

const catalog_entry& find_reduction(const std::string& name)
{
    std::vector<std::string> names;
    for (const catalog_entry& entry : catalog())
        names.push_back(entry.name);
    return catalog()[require_choice("reduction", name, names)];
}

const option_info* find_option(const std::string& name)
{
    for (const catalog_entry& entry : catalog())
        if (const option_info* row = entry.find(name); row && !row->own_default)
            return row;
    return nullptr;
}

const item_shape& item_shape_of(const std::string& name) { return find_reduction(name).items; }

std::string version() { return CUREDUCE_VERSION; }

} // namespace gr::cureduce

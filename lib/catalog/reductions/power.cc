// SPDX-License-Identifier: GPL-3.0-or-later

#include "lib/catalog/catalog.h"

namespace gr::cureduce {
namespace {

catalog_entry power()
{
    catalog_entry entry("power", "Power");
    entry.summary = "The mean power of each window.";
    entry.formula = "power = Σ|x|² / n";
    entry.ports = {{"power"}};
    entry.options = windowed_options({decibels_option()});
    entry.operators = "power";
    entry.degree = 2;
    entry.outputs = output_rule::exact;
    return entry;
}

const enrolment enrolled{power};

} // namespace
} // namespace gr::cureduce

// SPDX-License-Identifier: GPL-3.0-or-later

#include "lib/catalog/catalog.h"

namespace gr::cureduce {
namespace {

catalog_entry evm()
{
    catalog_entry entry("evm", "EVM", "Several Streams");
    entry.summary = "The error vector magnitude of a stream against a reference, as a ratio. It is "
                    "0 where both sums are 0.";
    entry.formula = "evm = √(Σ|in − ref|² / Σ|ref|²)";
    entry.inputs = {"in", "ref"};
    entry.ports = {{"evm"}};
    entry.options = windowed_options();
    entry.operators = "evm";
    return entry;
}

const enrolment enrolled{evm};

} // namespace
} // namespace gr::cureduce

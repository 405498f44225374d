// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Every reduction that the module offers. docs/architecture.md says how to add one.

#include "arguments.h"
#include "lib/base/refusal.h"
#include "lib/pipeline/recipe.h"
#include "option.h"

namespace gr::cureduce {

/// What `out` may be.
enum class output_rule : std::uint8_t {
    floats,
    exact, ///< floats, or integers from integer input
    count, ///< s64 by default, whatever the input
    as_input,
};

/// A recipe in the making. It starts as the shared options make it, for an entry to change.
struct draft : recipe {
    sample_type dtype;
    std::optional<sample_type> dtype_b; ///< the second operand's, if not `dtype`
    std::string operators;
    std::string qualifier; ///< such as " with taps", for the message if no operator has the types
};

struct npp_function {
    const char* name;
    sample_type dtype;
    sample_type out;
    std::optional<sample_type> dtype_b = std::nullopt;
};

/// All that is particular to one reduction.
struct catalog_entry : reduction_info {
    std::string operators; ///< its file in kernels/ops/, which lists the types that it takes
    output_rule outputs = output_rule::floats;
    /// The types that it takes, if they are not its operators'.
    std::vector<sample_type> stage_inputs;
    std::optional<sample_type> stage_output; ///< what a stage turns each of those into, if one does
    /// Applies its own options. May be null.
    void (*prepare)(const arguments& given, draft& plan) = nullptr;
    std::vector<npp_function> npp;
};

/// Each file in reductions/ has one of these, which adds the file's entries as the library loads.
struct enrolment {
    explicit enrolment(std::initializer_list<catalog_entry (*)()> entries);
};

const std::vector<catalog_entry>& catalog();

/// \throws std::invalid_argument listing the names
const catalog_entry& find_reduction(const std::string& name);

/// What `out` is or defaults to, for a reduction whose options do not change its operands.
sample_type output_type(const arguments& given, const draft& plan);

/// \throws std::invalid_argument naming the argument, its value and what is allowed
recipe make_recipe(const arguments& given);

} // namespace gr::cureduce

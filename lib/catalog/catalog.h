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
    exact,     ///< floats, or integers from integer input
    extreme,   ///< likewise, and unsigned ones too
    magnitude, ///< as exact, but floats from complex integers of over 16 bits
    count,     ///< s64 by default, whatever the input
    rate,      ///< likewise, but f32 by default
    as_input,
};

/// A recipe in the making. It starts as the shared options make it, for an entry to change.
struct draft : recipe {
    sample_type dtype;
    std::optional<sample_type> dtype_b; ///< the second operand's, if not `dtype`
    std::string operators;
    int degree = 0;
    std::uint32_t levels = 0; ///< values in a result of a port of that kind
    std::uint32_t cells = 0;  ///< likewise of a map
    std::string qualifier; ///< such as " with taps", for the message if no operator has the types
};

struct npp_function {
    std::string name;
    sample_type dtype;
    sample_type out;
    std::optional<sample_type> dtype_b = std::nullopt;
    keywords options = {};       ///< that tell it from the other functions of those types
    std::vector<int> ports = {}; ///< that it gives, if not all
};

/// One function for each of NPP's suffixes, such as "16s32f" or "16s32s_Sfs": the input's type, a
/// second input's if that differs, and then the output's unless that is the same or is given.
std::vector<npp_function> npp_family(const std::string& family, const std::string& suffixes,
                                     const keywords& options = {},
                                     const std::vector<int>& ports = {},
                                     std::optional<sample_type> out = std::nullopt);

/// The suffixes of the functions that measure errors.
constexpr const char* npp_error_types =
    "8u 8s 16u 16s 16sc 32u 32s 32sc 64s 64sc 32f 32fc 64f 64fc";

/// All that is particular to one reduction.
struct catalog_entry : reduction_info {
    catalog_entry(std::string id, std::string title, std::string folder = "Statistics")
        : reduction_info{std::move(id), std::move(title), std::move(folder), "", "", {"in"}, {}, {}}
    {
    }

    /// Its file in kernels/ops/, which lists the types that it takes. If there is none, `prepare`
    /// sets the statistic.
    std::string operators;
    output_rule outputs = output_rule::floats;
    /// The types that it takes, if they are not its operators'.
    std::vector<sample_type> stage_inputs;
    /// Its results grow as this power of its samples, so it takes `full_scale`. 0 for counts and
    /// ratios.
    int degree = 0;
    /// Applies its own options. May be null.
    void (*prepare)(const arguments& given, draft& made) = nullptr;
    /// The window whose one result reads so many items, or 0 to have a recipe for a window of
    /// `items` say. May be null.
    std::uint64_t (*window_for)(const arguments& given, std::uint64_t items) = nullptr;
    std::vector<npp_function> npp;
    item_shape items{"#vlen", "(#vlen if @per_bin else 1)", "vlen", ""};

    void add_npp(const std::vector<npp_function>& more)
    {
        npp.insert(npp.end(), more.begin(), more.end());
    }
};

/// Each file in reductions/ has one of these, which adds the file's entries as the library loads.
struct enrolment {
    explicit enrolment(std::initializer_list<catalog_entry (*)()> entries);
};

const std::vector<catalog_entry>& catalog();

/// \throws std::invalid_argument listing the names
const catalog_entry& find_reduction(const std::string& name);

/// What `out` is or defaults to, for a reduction whose options do not change its operands.
sample_type output_type(const arguments& given, const draft& made);

/// What samples of that type are divided by; 1 unless `full_scale` is set.
double full_scale_of(const arguments& given, sample_type type);

inline sample_type level_type(sample_type dtype)
{
    return part_of(dtype) == sample_type::f64 ? sample_type::f64 : sample_type::f32;
}

/// \throws std::invalid_argument naming that option, if one result takes over 256 MiB
void require_result_fits(const std::string& option, std::uint64_t value, const std::string& with,
                         std::uint64_t bytes, const std::string& cure = "");

/// \throws std::invalid_argument naming the argument, its value and what is allowed
recipe make_recipe(const arguments& given);

} // namespace gr::cureduce

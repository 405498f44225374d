// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the module offers. Python's signatures, Companion's dialogs, options.h, blocks.h and the
// blocks' pages are all written from this.

#include <gnuradio/cureduce/keywords.h>

#include <limits>

namespace gr::cureduce {

enum class option_kind : std::uint8_t {
    flag,
    count, ///< may be unset if its default is
    integer,
    real, ///< likewise
    text,
    choice,
    type, ///< a sample type's name
    real_list,
    complex_list,
    complex_rows, ///< a list of lists of one length, or one list
    real_or_auto,
    names,
    range, ///< a list of two whole numbers, or one number for so many each way
};

/// Which reductions share an option.
enum class option_scope : std::uint8_t { own, windowed, all };

/// Which table of the manual, and which tab in Companion.
enum class option_topic : std::uint8_t { computing, windows, speed };

struct option_info {
    struct choice {
        std::string value;
        std::string label;
        int constant = -1; ///< the value of GNU Radio's own name for it, if it has one
    };
    /// A check that Companion makes beyond the range; grc/generator/expressions.py has its syntax.
    struct rule {
        std::string words;
        std::string expression;
    };

    std::string name;
    option_kind kind = option_kind::flag;
    option_value default_value;
    std::string label;
    std::string help;

    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();
    std::string range_words; ///< Companion's wording of the range, if not the usual
    std::string unset_words; ///< what Companion calls its default, if that is to be unset
    std::vector<choice> choices;
    std::vector<choice> suggestions; ///< numbers that Companion offers, in a field that takes any
    std::vector<rule> rules;
    std::string list_form; ///< the option that takes over if this one is given numbers

    option_scope scope = option_scope::own;
    option_topic topic = option_topic::computing;
    std::int64_t example = 0; ///< not 0 for a size that must be given: what Companion starts with
    bool on_canvas = false;   ///< Companion shows it even at its default
    bool block_only = false;  ///< a reducer does not take it
    bool floats_only = false; ///< setting it rules out integer outputs
    bool positional = false;  ///< Python also takes it by position, after `dtype`
    bool own_default = false; ///< other reductions have this option, with another default
    bool is_live = false; ///< it can change while running, and follows its variable in Companion
    std::string example_text; ///< what Companion starts a list that must be given with
};

enum class port_kind : std::uint8_t {
    like_input, ///< complex if an operand is
    real,
    position, ///< s64
    complex,
    level, ///< in the input's units: f64 if its parts are, and otherwise f32
    map,   ///< a cell for each lag and Doppler row; complex, or real in decibels
};

struct port_rule {
    std::string name;
    port_kind kind = port_kind::real;
    std::string option = {}; ///< the option that adds the port; empty if it is always there
    std::string help = {};   ///< what it holds, where the formula does not say it all
};

struct reduction_info {
    std::string name;
    std::string label;
    std::string group = "Statistics"; ///< its folder in Companion
    std::string summary;
    std::string formula;
    std::vector<std::string> inputs{"in"};
    std::vector<port_rule> ports;
    std::vector<option_info> options;
    std::string detection = {}; ///< what its `detection` port sends, if it has one
    bool finds_boxes = false;   ///< arrays give those, and a reducer refuses it

    /// One of its options, or null.
    const option_info* find(const std::string& option) const
    {
        for (const option_info& row : options)
            if (row.name == option)
                return &row;
        return nullptr;
    }
};

/// Every reduction.
CUREDUCE_API const std::vector<reduction_info>& reductions();

/// How long a block's items are, in Companion's expressions; see option_info::rule.
struct item_shape {
    std::string input;    ///< samples
    std::string output;   ///< values
    std::string sized_by; ///< the option that makes items long, if one does
    std::string ports;    ///< the number of input ports, if options set it
};

CUREDUCE_API const item_shape& item_shape_of(const std::string& reduction);

/// How to compute what one of NPP's functions does. `window` is its length, and `scale` its factor.
struct npp_equivalent {
    std::string name;
    std::string block;
    keywords options;
    std::vector<int> ports; ///< that hold its results, in the order of its arguments
};

CUREDUCE_API std::vector<npp_equivalent> npp_functions();

/// An option of some reduction, or null.
CUREDUCE_API const option_info* find_option(const std::string& name);

} // namespace gr::cureduce

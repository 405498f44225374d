// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cureduce/catalog.h>

namespace gr::cureduce {

/// Builds an option's row: `option::count("ddof", 1, "Divisor", "...").from(0, 9)`.
struct option : option_info {
    using words = const std::string&;

    static option flag(words name, bool usual, words label, words help);
    static option count(words name, std::optional<std::int64_t> usual, words label, words help);
    static option integer(words name, std::int64_t usual, words label, words help);
    static option real(words name, std::optional<double> usual, words label, words help);
    static option text(words name, words usual, words label, words help);
    /// The first is the default.
    static option one_of(words name, std::vector<choice> choices, words label, words help);
    static option type(words name, const std::optional<std::string>& usual, words label,
                       words help);
    /// Of any kind whose default is to be unset.
    static option unset(words name, option_kind kind, words label, words help);

    option from(double lowest, double highest, words in_companion = "") const;
    option checked(words rule, words expression) const;
    /// A size that must be given, before `dtype`; `start` is Companion's default.
    option required(std::int64_t start) const;
    option shared_by(option_scope who, option_topic about = option_topic::computing) const;
    /// Sets one of option_info's flags.
    option marked(bool option_info::*mark) const;
    option unset_means(words meaning) const;
    option or_numbers(words list_option) const;
};

using option_list = std::vector<option_info>;

// The options that several families take.
option window_option();
option scale_option();
option decibels_option();
option full_scale_option();
option outputs_option(const std::vector<port_rule>& ports);

/// The lists, one after another.
option_list joined(std::initializer_list<option_list> lists);

/// All of a reduction's options in the order of its dialog, given those that are its own.
option_list windowed_options(const option_list& own = {}, const std::string& usual_dtype = "f32");
option_list elementwise_options(const option_list& own);
/// For one that cuts a plain sample stream into frames by itself: `sizes` stand in for `window`,
/// `vlen` and `hop`.
option_list framed_options(const option_list& sizes, const option_list& own);

} // namespace gr::cureduce

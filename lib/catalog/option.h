// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cureduce/catalog.h>

#include <tuple>

namespace gr::cureduce {

/// Builds an option's row: `option::count("ddof", 1, "Divisor", "...").from(0, 9)`.
struct option : option_info {
    using words = const std::string&;

    static option unset(words name, option_kind kind, words label, words help)
    {
        option made;
        std::tie(made.name, made.kind, made.label, made.help) = std::tie(name, kind, label, help);
        return made;
    }
    static option flag(words name, bool usual, words label, words help)
    {
        return unset(name, option_kind::flag, label, help).by_default(std::optional(usual));
    }
    static option count(words name, std::optional<std::int64_t> usual, words label, words help)
    {
        return unset(name, option_kind::count, label, help).by_default(usual);
    }
    static option integer(words name, std::int64_t usual, words label, words help)
    {
        return unset(name, option_kind::integer, label, help).by_default(std::optional(usual));
    }
    static option real(words name, std::optional<double> usual, words label, words help)
    {
        return unset(name, option_kind::real, label, help).by_default(usual);
    }
    static option text(words name, words usual, words label, words help)
    {
        return unset(name, option_kind::text, label, help).by_default(std::optional(usual));
    }
    static option type(words name, const std::optional<std::string>& usual, words label, words help)
    {
        return unset(name, option_kind::type, label, help).by_default(usual);
    }
    /// The first is the default.
    static option one_of(words name, const std::vector<choice>& choices, words label, words help)
    {
        return text(name, choices.front().value, label, help)
            .with(&option::kind, option_kind::choice)
            .with(&option::choices, choices);
    }

    option from(double lowest, double highest, words in_companion = "") const
    {
        return with(&option::least, lowest)
            .with(&option::most, highest)
            .with(&option::range_words, in_companion);
    }
    option checked(words rule, words expression) const
    {
        option changed = *this;
        changed.rules.push_back({rule, expression});
        return changed;
    }
    /// A size that must be given, before `dtype`; `start` is Companion's default.
    option required(std::int64_t start) const
    {
        return marked(&option::on_canvas).with(&option::example, start);
    }
    option shared_by(option_scope who, option_topic about = option_topic::computing) const
    {
        return with(&option::scope, who)
            .with(&option::topic, about)
            .with(&option::block_only, block_only || about != option_topic::computing);
    }
    /// Sets one of option_info's flags.
    option marked(bool option_info::*mark) const { return with(mark, true); }
    option unset_means(words meaning) const { return with(&option::unset_words, meaning); }
    option or_numbers(words list_option) const { return with(&option::list_form, list_option); }

private:
    template <class T>
    option with(T option_info::*member, const T& value) const
    {
        option changed = *this;
        changed.*member = value;
        return changed;
    }
    template <class T>
    option by_default(const std::optional<T>& usual) const
    {
        return with(&option::default_value, usual ? option_value(*usual) : option_value());
    }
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

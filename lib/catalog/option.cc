// SPDX-License-Identifier: GPL-3.0-or-later

#include "option.h"

namespace gr::cureduce {

namespace {

option make(const std::string& name, option_kind kind, option_value usual, const std::string& label,
            const std::string& help)
{
    option made;
    made.name = name;
    made.kind = kind;
    made.default_value = std::move(usual);
    made.label = label;
    made.help = help;
    return made;
}

template <class T>
option_value or_unset(const std::optional<T>& value)
{
    return value ? option_value(*value) : option_value();
}

} // namespace

option option::flag(words name, bool usual, words label, words help)
{
    return make(name, option_kind::flag, usual, label, help);
}

option option::count(words name, std::optional<std::int64_t> usual, words label, words help)
{
    return make(name, option_kind::count, or_unset(usual), label, help);
}

option option::integer(words name, std::int64_t usual, words label, words help)
{
    return make(name, option_kind::integer, usual, label, help);
}

option option::real(words name, std::optional<double> usual, words label, words help)
{
    return make(name, option_kind::real, or_unset(usual), label, help);
}

option option::text(words name, words usual, words label, words help)
{
    return make(name, option_kind::text, usual, label, help);
}

option option::one_of(words name, std::vector<choice> choices, words label, words help)
{
    option made = make(name, option_kind::choice, choices.front().value, label, help);
    made.choices = std::move(choices);
    return made;
}

option option::type(words name, const std::optional<std::string>& usual, words label, words help)
{
    return make(name, option_kind::type, or_unset(usual), label, help);
}

option option::unset(words name, option_kind kind, words label, words help)
{
    return make(name, kind, {}, label, help);
}

option option::from(double lowest, double highest, words in_companion) const
{
    option changed = *this;
    changed.least = lowest;
    changed.most = highest;
    changed.range_words = in_companion;
    return changed;
}

option option::checked(words rule, words expression) const
{
    option changed = *this;
    changed.rules.push_back({rule, expression});
    return changed;
}

option option::required(std::int64_t start) const
{
    option changed = marked(&option::on_canvas);
    changed.example = start;
    return changed;
}

option option::shared_by(option_scope who, option_topic about) const
{
    option changed = *this;
    changed.scope = who;
    changed.topic = about;
    changed.block_only |= about != option_topic::computing;
    return changed;
}

option option::marked(bool option_info::*mark) const
{
    option changed = *this;
    changed.*mark = true;
    return changed;
}

option option::unset_means(words meaning) const
{
    option changed = *this;
    changed.unset_words = meaning;
    return changed;
}

option option::or_numbers(words list_option) const
{
    option changed = *this;
    changed.list_form = list_option;
    return changed;
}

} // namespace gr::cureduce

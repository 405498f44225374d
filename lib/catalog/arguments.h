// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cureduce/catalog.h>
#include <gnuradio/cureduce/options.h>

namespace gr::cureduce {

struct catalog_entry;

/// What a user gave one reduction, checked against its options' rows, with defaults for the rest.
/// Its lists refer to the user's memory, so it must not outlive the call that made it.
class arguments
{
public:
    /// \throws std::invalid_argument naming the argument, its value and what is allowed
    arguments(const catalog_entry& chosen, const keywords& given);

    const catalog_entry& entry;

    // An option that only other reductions take reads as its default.
    bool flag(const std::string& name) const { return std::get<bool>(value(name)); }
    std::int64_t integer(const std::string& name) const
    {
        return std::get<std::int64_t>(value(name));
    }
    double real(const std::string& name) const { return std::get<double>(value(name)); }
    const std::string& text(const std::string& name) const
    {
        return std::get<std::string>(value(name));
    }
    const number_list& list(const std::string& name) const
    {
        return std::get<number_list>(value(name));
    }
    lag_range range(const std::string& name) const;
    std::optional<double> real_if_set(const std::string& name) const
    {
        return is_set(name) ? std::optional(real(name)) : std::nullopt;
    }
    const option_value& value(const std::string& name) const;
    /// It is not at its default.
    bool is_set(const std::string& name) const { return d_set.count(name) > 0; }

private:
    keywords d_set;
};

/// A value as the kind that its option takes.
/// \throws std::invalid_argument if it is of another kind
option_value as_kind_of(const option_info& row, const option_value& value);

/// \throws std::invalid_argument if such a value is not among the option's choices or in its range
void check_range(const option_info& row, const option_value& value);

/// The list that is to replace another while running.
/// \throws std::invalid_argument if the value is unset
const number_list& new_list(const std::string& option, const option_value& value);

/// The keywords for an options struct, whose lists they refer to.
template <class Options>
keywords keywords_of(const Options& opts, std::uint64_t window)
{
    keywords all{{"window", std::int64_t(window)}};
    for_each_option(opts, [&](const char* name, const auto& member) {
        if constexpr (std::is_same_v<decltype(member), const defaulted_flag&>) {
            if (member.is_set())
                all[name] = bool(member);
        } else if constexpr (std::is_same_v<decltype(member), const real_or_auto&>)
            all[name] = member.value();
        else if constexpr (std::is_constructible_v<option_value, decltype(member)>)
            all[name] = member;
        else if constexpr (std::is_constructible_v<option_value, decltype(*member)>)
            all[name] = member ? option_value(*member) : option_value();
        else
            all[name] = member ? option_value(list_of(*member)) : option_value();
    });
    return all;
}

} // namespace gr::cureduce

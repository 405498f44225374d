// SPDX-License-Identifier: GPL-3.0-or-later

#include "arguments.h"

#include "catalog.h"
#include "lib/base/refusal.h"

#include <cmath>

namespace gr::cureduce {

namespace {

template <class T>
constexpr bool is_plain = !std::is_same_v<T, std::monostate> && !std::is_same_v<T, number_list> &&
                          !std::is_same_v<T, name_list>;

[[noreturn]] void refuse_value(const std::string& name, const option_value& value,
                               const std::string& allowed)
{
    std::visit(
        [&](const auto& held) {
            using T = std::decay_t<decltype(held)>;
            if constexpr (is_plain<T>)
                refuse(name, held, allowed);
            else if constexpr (std::is_same_v<T, number_list>)
                refuse_list(name, held.size, allowed);
            else if constexpr (std::is_same_v<T, name_list>)
                refuse(name, joined(held), allowed);
        },
        value);
    throw std::invalid_argument(name + " must be set: " + allowed);
}

bool is_default(const option_info& row, const option_value& value)
{
    return std::visit(
        [&](const auto& held) {
            using T = std::decay_t<decltype(held)>;
            const T* usual = std::get_if<T>(&row.default_value);
            if constexpr (is_plain<T>)
                return usual && *usual == held;
            else
                return usual != nullptr;
        },
        value);
}

template <class T>
const option_value& require(const option_info& row, const option_value& value, const char* kind)
{
    if (!std::holds_alternative<T>(value))
        refuse_value(row.name, value, std::string("it must be ") + kind);
    return value;
}

} // namespace

void check_range(const option_info& row, const option_value& value)
{
    if (!row.choices.empty()) {
        std::vector<std::string> names;
        for (const option_info::choice& each : row.choices)
            names.push_back(each.value);
        require_choice(row.name, std::get<std::string>(value), names);
    }
    if (std::isinf(row.least) || std::holds_alternative<std::monostate>(value) ||
        std::holds_alternative<std::string>(value))
        return;
    const auto* whole = std::get_if<std::int64_t>(&value);
    const double number = whole ? double(*whole) : std::get<double>(value);
    if (!(number >= row.least && number <= row.most && std::isfinite(number)))
        refuse_value(row.name, value,
                     std::isinf(row.most)
                         ? "it must be finite, and at least " + shown(row.least)
                         : "it must be from " + shown(row.least) + " to " + shown(row.most));
}

option_value as_kind_of(const option_info& row, const option_value& value)
{
    if (is_default(row, value))
        return value;
    switch (row.kind) {
    case option_kind::flag:
        return require<bool>(row, value, "True or False");
    case option_kind::range:
        if (const auto* ends = std::get_if<number_list>(&value)) {
            if (ends->size != 2)
                refuse_value(row.name, value, "it must be a pair of whole numbers, (low, high)");
            return value;
        }
        [[fallthrough]];
    case option_kind::count:
    case option_kind::integer:
        if (const auto* real = std::get_if<double>(&value))
            return whole_number(row.name, *real);
        return require<std::int64_t>(row, value, "a whole number");
    case option_kind::names:
        if (const auto* name = std::get_if<std::string>(&value))
            return name_list{*name};
        return require<name_list>(row, value, "a list of names");
    case option_kind::real_or_auto:
        if (const auto* word = std::get_if<std::string>(&value))
            return *word == "auto" ? value : require<double>(row, value, "a number or \"auto\"");
        [[fallthrough]];
    case option_kind::real:
        if (const auto* whole = std::get_if<std::int64_t>(&value))
            return double(*whole);
        return require<double>(row, value, "a real number");
    case option_kind::type:
        if (const auto* name = std::get_if<std::string>(&value); name && name->empty())
            return row.default_value;
        [[fallthrough]];
    case option_kind::text:
    case option_kind::choice:
        return require<std::string>(row, value, "a string");
    default:
        return require<number_list>(row, value, "a list of numbers");
    }
}

const number_list& new_list(const std::string& option, const option_value& value)
{
    if (std::holds_alternative<std::monostate>(value))
        throw std::invalid_argument(option +
                                    "=None is not allowed: it cannot be unset while running");
    return std::get<number_list>(value);
}

arguments::arguments(const catalog_entry& chosen, const keywords& given) : entry(chosen)
{
    for (const auto& [name, raw] : given) {
        const option_info* own = entry.find(name);
        const option_info* row = own ? own : find_option(name);
        if (!row)
            refuse_value(name, raw, "no reduction has such an option");
        option_value typed = as_kind_of(*row, raw);
        if (is_default(*row, typed))
            continue;
        if (!own)
            refuse_value(name, typed, entry.name + " has no such option");
        d_set[name] = std::move(typed);
    }
    for (const option_info& row : entry.options)
        if (row.example != 0 || is_set(row.name)) {
            if (given.count(row.name) == 0 || (row.kind == option_kind::range && !is_set(row.name)))
                refuse_value(row.name, {}, entry.name + " has no default for it");
            check_range(row, value(row.name));
        }
}

lag_range arguments::range(const std::string& name) const
{
    if (std::holds_alternative<std::int64_t>(value(name))) {
        if (integer(name) < 0)
            refuse(name, integer(name), "one number counts the lags each way, so it is at least 0");
        return integer(name);
    }
    const auto ends = list(name).read().values;
    return {whole_number(name + "[0]", (*ends)[0].real()),
            whole_number(name + "[1]", (*ends)[1].real())};
}

const option_value& arguments::value(const std::string& name) const
{
    if (const auto found = d_set.find(name); found != d_set.end())
        return found->second;
    const option_info* own = entry.find(name);
    const option_info* row = own ? own : find_option(name);
    if (!row)
        throw std::logic_error("no reduction has the option " + name);
    return row->default_value;
}

} // namespace gr::cureduce

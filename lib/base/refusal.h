// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// One wording for every bad argument: its name, its value and what is allowed.

#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace gr::cureduce {

template <class T>
std::string shown(const T& value)
{
    std::ostringstream text;
    text.precision(15);
    if constexpr (std::is_convertible_v<T, std::string>)
        text << '"' << value << '"';
    else if constexpr (std::is_same_v<T, bool>)
        text << (value ? "True" : "False");
    else
        text << value;
    return text.str();
}

template <class T>
[[noreturn]] void refuse(const std::string& argument, const T& value, const std::string& allowed)
{
    throw std::invalid_argument(argument + "=" + shown(value) + " is not allowed: " + allowed);
}

[[noreturn]] inline void refuse_list(const std::string& argument, std::size_t size,
                                     const std::string& allowed)
{
    refuse(argument, shown(size) + " values", allowed);
}

[[noreturn]] inline void refuse_short(std::uint64_t items, std::uint64_t needed)
{
    throw std::invalid_argument("the array is too short: it has " + shown(items) +
                                " items, and a result needs " + shown(needed));
}

inline std::string joined(const std::vector<std::string>& words)
{
    std::string text;
    for (const std::string& word : words)
        text += (text.empty() ? "" : ", ") + word;
    return text;
}

inline void require_range(const std::string& argument, std::int64_t value, std::int64_t least,
                          std::int64_t most)
{
    if (value < least || value > most)
        refuse(argument, value, "it must be from " + shown(least) + " to " + shown(most));
}

inline void require_aligned(const char* argument, std::size_t which, const void* address,
                            std::size_t bytes)
{
    if (!address || (reinterpret_cast<std::uintptr_t>(address) & (bytes - 1)) != 0)
        refuse(argument + ("[" + shown(which) + "]"), address,
               "it must point to memory aligned to " + shown(bytes) + " bytes");
}

/// The place of `value` among `choices`.
inline std::size_t require_choice(const std::string& argument, const std::string& value,
                                  const std::vector<std::string>& choices)
{
    for (std::size_t i = 0; i < choices.size(); ++i)
        if (choices[i] == value)
            return i;
    refuse(argument, value, "it must be one of " + joined(choices));
}

} // namespace gr::cureduce

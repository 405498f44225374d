// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Options by name, for bindings and for programs that choose a reduction as they run.

#include <gnuradio/cureduce/api.h>

#include <complex>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

namespace gr::cureduce {

using tap_list = std::vector<std::complex<double>>;
/// Rows of one length.
using template_list = std::vector<tap_list>;
using name_list = std::vector<std::string>;

/// Lags from `low` to `high`, both included.
struct lag_range {
    lag_range(std::int64_t each_way = 0) : low(-each_way), high(each_way) {}
    lag_range(std::int64_t first, std::int64_t last) : low(first), high(last) {}

    std::int64_t count() const { return high - low + 1; }

    std::int64_t low;
    std::int64_t high;
};

/// A flag whose default depends on the reduction. Until it is set it reads as false.
///
/// It stands in for a `bool`. It cannot see a write through a `bool&` or a `bool*`, so taking
/// either one sets it, to the value that it reads as.
class defaulted_flag
{
public:
    defaulted_flag() = default;
    defaulted_flag(bool value) : d_value(value), d_is_set(true) {}

    operator bool() const { return d_value; }
    bool is_set() const { return d_is_set; }

    // A mere reading must not set it. This overload wins every reading over the template below.
    operator bool() { return d_value; }
    template <class Bool, std::enable_if_t<std::is_same_v<Bool, bool>, int> = 0>
    operator Bool&()
    {
        return set_value();
    }
    bool* operator&() { return &set_value(); }
    const bool* operator&() const { return &d_value; }

    defaulted_flag& operator|=(bool other) { return *this = bool(*this) || other; }
    defaulted_flag& operator&=(bool other) { return *this = bool(*this) && other; }
    defaulted_flag& operator^=(bool other) { return *this = bool(*this) != other; }

private:
    bool& set_value()
    {
        d_is_set = true;
        return d_value;
    }

    bool d_value = false;
    bool d_is_set = false;
};

/// A list that is read only once its size has been accepted, since reading can take gigabytes.
struct number_list {
    struct contents {
        std::shared_ptr<const tap_list> values;
        bool complex = false; ///< they count as complex, even if no imaginary part is set
    };

    std::size_t size; ///< of each row
    std::function<contents()> read;
    std::size_t rows = 1; ///< which are read one after another
};

/// Empty is "not set".
using option_value =
    std::variant<std::monostate, bool, std::int64_t, double, std::string, number_list, name_list>;

/// A number, "auto", or not set.
class real_or_auto
{
public:
    real_or_auto() = default;
    real_or_auto(double number) : d_value(number) {}
    real_or_auto(const char* word) : d_value(std::string(word)) {}

    const option_value& value() const { return d_value; }

private:
    option_value d_value;
};

/// A reduction's arguments under the names that Python uses, `window` among them.
using keywords = std::map<std::string, option_value>;

/// The whole number that `value` is, but for rounding error: 2.4e6 * 0.07 is 168000.
/// \throws std::invalid_argument naming `argument`, for any other value
CUREDUCE_API std::int64_t whole_number(const std::string& argument, double value);

/// These refer to their argument, and do not copy it.
CUREDUCE_API number_list list_of(const tap_list& values);
CUREDUCE_API number_list list_of(const std::vector<double>& values);
CUREDUCE_API number_list list_of(const lag_range& lags);
/// Reading it throws std::invalid_argument if the rows' lengths differ.
CUREDUCE_API number_list list_of(const template_list& rows);

/// \throws std::invalid_argument unless a row is as long as the first
CUREDUCE_API void require_row_length(std::size_t row, std::size_t length, std::size_t first_length);

} // namespace gr::cureduce

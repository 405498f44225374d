// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstdint>
#include <optional>

namespace gr::cureduce {

/// Whole seconds and a fraction, as in an `rx_time` tag.
struct timestamp {
    std::uint64_t seconds;
    double fraction;
};

/// Which result a `result` message is about.
struct result_label {
    std::uint64_t index = 0;
    std::uint64_t count = 0; ///< what it covers, in the units of `window`
    std::optional<timestamp> time;
    std::optional<double> jump; ///< seconds, if the stream's time jumped inside its window
};

/// Hears where a batcher puts its windows. A block places its tags by that; this one does nothing.
class window_observer
{
public:
    /// A run of equal windows, in input items. An item belongs to the first that ends after it.
    struct windows {
        std::uint64_t first_result;
        std::uint64_t begin; ///< no earlier item belongs to the first
        std::uint64_t start; ///< the item whose time the first has
        std::uint64_t end;   ///< of the first
        std::uint64_t hop;

        std::uint64_t result_of(std::uint64_t item) const
        {
            return first_result + (item < end ? 0 : (item - end) / hop + 1);
        }
        std::uint64_t start_of(std::uint64_t result) const
        {
            return start + (result - first_result) * hop;
        }
        /// Some item before `limit` belongs to the result or to a later one.
        bool is_reached(std::uint64_t result, std::uint64_t limit) const
        {
            return limit > begin && result_of(limit - 1) >= result;
        }
    };

    virtual ~window_observer() = default;

    /// The items before `end` lie in these windows.
    virtual void assign(std::uint64_t /* end */, const windows&) {}
    /// The next window does not follow the last at the usual distance.
    virtual void break_timeline() {}
    virtual void change_window() {}
    /// An unfinished window gives no result.
    virtual void drop(std::uint64_t /* result */) {}
    /// Or else it gives one, of so many items.
    virtual void add_count(std::uint64_t /* result */, std::uint64_t /* count */) {}
    /// For the last window that was assigned, which begins at item `start`.
    virtual result_label label(std::uint64_t /* result */, std::uint64_t /* count */,
                               std::uint64_t /* start */) const
    {
        return {};
    }
};

} // namespace gr::cureduce

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/block.h>
#include <gnuradio/cureduce/api.h>
#include <gnuradio/cureduce/info.h>
#include <gnuradio/cureduce/options.h>
#include <gnuradio/cureduce/results.h>

#include <functional>

namespace gr::cureduce {

/// What every block of the module offers. Each method is safe from any thread.
/// Blocks also have the message ports `reset` (in) and `result` (out), and correlate and detect
/// have `detection` (out).
class CUREDUCE_API block : virtual public gr::block
{
public:
    using sptr = std::shared_ptr<block>;

    /// Makes a block by name; blocks.h has a `make` for each. `fft_size` is for those with an FFT.
    /// \throws std::invalid_argument naming the argument, its value and what is allowed
    /// \throws std::runtime_error with the cause if `backend` is "cuda" and no GPU is usable
    static sptr make(const std::string& reduction, std::uint64_t window, const options& opts,
                     std::uint64_t fft_size = 0);
    /// The same with every argument by name.
    static sptr make(const std::string& reduction, const keywords& given);

    /// "cuda" or "cpu": what is running now.
    virtual std::string backend() const = 0;
    virtual statistics stats() const = 0;
    /// Empty, or why the block stopped.
    virtual std::string error() const = 0;
    virtual const std::vector<port_info>& ports() const = 0;
    /// A port's newest result, whether or not the port is connected.
    virtual result last(int port = 0) const = 0;
    /// By name, even of a port that `outputs` leaves out.
    virtual result last(const std::string& port) const = 0;

    /// Starts a new window, and clears what is cumulative, after the items that have arrived.
    virtual void reset() = 0;
    virtual std::uint64_t window() const = 0;
    /// Applies at the first window boundary at or after the items that have arrived.
    virtual void set_window(std::uint64_t window) = 0;
    /// Replaces the taps of a dot_product made with them, at that same boundary.
    virtual void set_taps(const tap_list& taps) = 0;
    /// Replaces correlate's templates with as many of the same length, at that same boundary.
    void set_templates(const template_list& templates) { set("templates", list_of(templates)); }
    /// Likewise its threshold. With none, there are no detections.
    void set_threshold(std::optional<double> threshold)
    {
        set("threshold", threshold ? option_value(*threshold) : option_value());
    }
    /// Likewise the least SNR of detect's boxes. With none, it sends them all.
    void set_min_snr_db(std::optional<double> least)
    {
        set("min_snr_db", least ? option_value(*least) : option_value());
    }
    /// For timestamps, pacing and a density, after the items that have arrived. Buffers keep their
    /// size.
    void set_sample_rate(double rate) { set("sample_rate", rate); }
    /// Any of those by its option's name.
    virtual void set(const std::string& option, const option_value& value) = 0;
    /// Replaces clip_count's limits at the next window boundary. One that is unset is the rail.
    virtual void set_limits(std::optional<double> low, std::optional<double> high) = 0;

    /// N·Σw² / (Σw)² for the weights w of a spectrum or a cross_spectrum, in bins.
    /// \throws std::invalid_argument for any other block
    virtual double noise_bandwidth() const = 0;

    /// Makes a change for a slider, whose callback must not throw. If the change is refused, it
    /// logs why and returns false, and the old value stays.
    bool attempt(const std::function<void()>& change);
    bool try_set_window(double window)
    {
        return attempt([&] { set_window(whole_number("window", window)); });
    }
    bool try_set_taps(const tap_list& taps)
    {
        return attempt([&] { set_taps(taps); });
    }
    bool try_set_templates(const template_list& templates)
    {
        return attempt([&] { set_templates(templates); });
    }
    bool try_set_threshold(std::optional<double> threshold)
    {
        return attempt([&] { set_threshold(threshold); });
    }
    bool try_set_min_snr_db(std::optional<double> least)
    {
        return attempt([&] { set_min_snr_db(least); });
    }
    bool try_set_sample_rate(double rate)
    {
        return attempt([&] { set_sample_rate(rate); });
    }
    bool try_set_limits(std::optional<double> low, std::optional<double> high)
    {
        return attempt([&] { set_limits(low, high); });
    }
    /// Companion's callback for a parameter that cannot change. It says so, once.
    virtual void warn_of_fixed(const std::string& option) = 0;
};

} // namespace gr::cureduce

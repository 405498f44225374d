// SPDX-License-Identifier: GPL-3.0-or-later

// The options that several families of reductions take. A family's own are in its file.

#include "option.h"

namespace gr::cureduce {

namespace {

constexpr auto all = option_scope::all, windowed = option_scope::windowed;
constexpr auto windows = option_topic::windows, speed = option_topic::speed;

option dtype(const std::string& usual)
{
    return option::type(
        "dtype", usual, "Input Type",
        "The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.");
}

option out()
{
    return option::type("out", std::nullopt, "Output Type", "The output's type.")
        .shared_by(windowed);
}

option vlen()
{
    return option::count("vlen", 1, "Vector Length",
                         "Samples in an item. Each position is reduced on its own across items, as "
                         "in blocks.integrate.")
        .from(1, 1 << 20)
        .shared_by(all);
}

option sample_rate()
{
    return option::real("sample_rate", 0, "Sample Rate",
                        "Input items a second, or 0 if unknown. It sizes batches and buffers for "
                        "`max_latency`, and corrects rx_time until a rate tag does. Use 0 for full "
                        "speed from a file.")
        .from(0, HUGE_VAL)
        .shared_by(all, speed)
        .marked(&option::is_live)
        .marked(&option::on_canvas);
}

option threads()
{
    option row = option::count("threads", 0, "CPU Threads (0: all)",
                               "The most threads that work on the CPU may use, or 0 for every core "
                               "that the process may run on. Results do not depend on it.")
                     .from(0, INT32_MAX)
                     .shared_by(all, speed);
    row.block_only = false; // a reducer runs on the CPU too
    return row;
}

option_list window_control()
{
    return {
        option::flag(
            "cumulative", false, "Cumulative",
            "Each result covers everything since the last reset: a running mean, a max-hold.")
            .shared_by(windowed, windows),
        option::one_of("tail", {{"drop", "Drop"}, {"emit", "Emit"}}, "Unfinished Window",
                       "An unfinished window at the end of the stream or at a reset is dropped and "
                       "counted, or emitted with a count tag.")
            .shared_by(windowed, windows),
        option::text(
            "reset_tag", "", "Reset Tag",
            "A tag with this key, such as rx_freq, resets, and its item starts the next window.")
            .shared_by(windowed, windows),
        option::text("rate_tag", "rx_rate", "Rate Tag",
                     "A tag with this key gives the input's rate, in place of `sample_rate`. Make "
                     "it empty behind a decimator, since no stock block corrects rx_rate.")
            .shared_by(windowed, windows),
    };
}

option_list tuning()
{
    return {
        option::one_of("backend", {{"auto", "Automatic"}, {"cuda", "CUDA"}, {"cpu", "CPU"}},
                       "Backend",
                       "The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.")
            .shared_by(all, speed),
        option::integer("device", 0, "CUDA Device", "The CUDA device's index.")
            .from(0, INT32_MAX)
            .shared_by(all, speed),
        option::real("max_latency", 0.01, "Max Latency (s)",
                     "Seconds that a finished window may wait for a batch to fill.")
            .from(0, 3600)
            .shared_by(all, speed),
        option::count("batch_bytes", 0, "Batch Bytes (0: auto)",
                      "Bytes of one input in a batch, or 0 for automatic. It also sizes the "
                      "upstream buffer, in place of `sample_rate`.")
            .from(0, 1 << 28)
            .shared_by(all, speed),
        option::one_of("transfer", {{"auto", "Automatic"}, {"staged", "Staged"}}, "Transfer to GPU",
                       "A staged transfer copies input through the block's own pinned memory, and "
                       "never pins the upstream buffer.")
            .shared_by(all, speed),
        threads(),
    };
}

} // namespace

option_list joined(std::initializer_list<option_list> lists)
{
    option_list whole;
    for (const option_list& part : lists)
        whole.insert(whole.end(), part.begin(), part.end());
    return whole;
}

option window_option()
{
    return option::count("window", 1, "Window", "Input items in each result.")
        .from(1, 0x1p40, "Window is a whole number from 1 to 2^40")
        .checked("A result covers at most 2^40 samples", "$samples <= 2**40")
        .required(1024)
        .marked(&option::is_live);
}

option scale_option()
{
    return option::integer("scale", 0, "Scale (÷ 2^n)",
                           "The result is divided by 2 to this power, as with NPP's nScaleFactor.")
        .from(-63, 63)
        .shared_by(windowed);
}

option decibels_option()
{
    return option::flag("db", false, "Decibels", "Gives 10·log10 of the scaled result.")
        .marked(&option::floats_only);
}

option full_scale_option()
{
    option row =
        option::unset("full_scale", option_kind::real_or_auto, "Full Scale",
                      "Samples are divided by it, so decibels are dBFS. With \"auto\" it is 127.5 "
                      "for cu8, 2^(bits − 1) for other integers, and 1 for floats.")
            .from(1e-50, 1e50, "Full Scale is 'auto' or a positive number")
            .unset_means("None (raw counts)")
            .marked(&option::floats_only);
    row.suggestions = {{"'auto'", "The type's"}};
    return row;
}

option outputs_option(const std::vector<port_rule>& ports)
{
    option row = option::unset("outputs", option_kind::names, "Outputs",
                               "The names of the stream ports to have, in order; all if unset.")
                     .unset_means("All")
                     .marked(&option::on_canvas);
    for (const port_rule& port : ports)
        row.suggestions.push_back({"['" + port.name + "']", "Only " + port.name});
    return row;
}

option_list windowed_options(const option_list& own, const std::string& usual_dtype)
{
    const option hop =
        option::count("hop", std::nullopt, "Hop",
                      "Items from one window's start to the next's; `window` if unset. Below "
                      "that the windows overlap, and above it the items between are skipped.")
            .from(1, 0x1p40, "Hop is a whole number from 1 to 2^40")
            .unset_means("As Window")
            .checked("Overlapping windows are not Cumulative, and drop an Unfinished Window",
                     "not $overlaps or not @cumulative and @tail == 'drop'")
            .checked("Window / gcd(Window, Hop) times Vector Length is at most 2^24",
                     "not $overlaps or $panes <= 2**24")
            .shared_by(windowed);
    const option partial =
        option::flag("partial", false, "Partial Windows",
                     "Results begin after one hop, and cover what has arrived until the window "
                     "is full, as in blocks.moving_average.")
            .shared_by(windowed);
    const option per_bin =
        option::flag("per_bin", true, "Keep Positions Apart",
                     "Each position of a vector has its own result. If off, all `window` × `vlen` "
                     "samples are reduced to one value.")
            .shared_by(windowed);
    const option_list first{dtype(usual_dtype), out(),  window_option(), hop, partial,
                            sample_rate(),      vlen(), per_bin};
    return joined({first, own, {scale_option()}, window_control(), tuning()});
}

option_list elementwise_options(const option_list& own)
{
    return joined({{dtype("f32")}, own, {sample_rate(), vlen()}, tuning()});
}

option_list framed_options(const option_list& sizes, const option_list& own)
{
    return joined(
        {{dtype("fc32"), out()}, sizes, {sample_rate()}, own, window_control(), tuning()});
}

} // namespace gr::cureduce

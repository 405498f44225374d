// SPDX-License-Identifier: GPL-3.0-or-later

#include "lib/bursts/box_tracker.h"
#include "lib/bursts/strip_stage.h"
#include "lib/catalog/frames.h"

namespace gr::cureduce {
namespace {

// A strip's mean over this many frames is steady enough to learn the floor from, and the host gets
// one number for them all. A strip must also fit a batch, and a history needs several.
constexpr std::uint64_t strip_frames = 128, most_strip_points = 1 << 23, fewest_strips = 8;
constexpr std::uint64_t most_history_cells = 1 << 26;

/// Its taper is Hann's in the periodic form, which keeps a DC offset within three bins.
recipe spectra_for(const arguments& given)
{
    std::vector<double> taper(given.integer("fft_size"));
    for (std::size_t n = 0; n < taper.size(); ++n)
        taper[n] = 1 - std::cos(2 * M_PI * double(n) / double(taper.size()));
    keywords chosen{{"overlap", 0.5}, {"taper_values", list_of(taper)}};
    for (const char* name : {"dtype", "fft_size", "window", "threads"})
        chosen[name] = given.value(name);
    return make_recipe({find_reduction("spectrum"), chosen});
}

void prepare(const arguments& given, draft& made)
{
    const std::uint64_t size = given.integer("fft_size"), frames = given.integer("window");
    const std::uint64_t history = given.integer("history");
    made.bins = bins_of(given, made.dtype);
    if (frames > most_strip_points / size)
        refuse("window", frames,
               "with fft_size=" + shown(size) + " it must be at most " +
                   shown(most_strip_points / size) + ", since a row reads at most 2^23 points");
    if (history > most_history_cells / made.bins)
        refuse("history", history,
               "with fft_size=" + shown(size) + " it must be at most " +
                   shown(most_history_cells / made.bins) +
                   ", since a history holds at most 2^26 cells");

    const recipe spectra = spectra_for(given);
    const auto strip_rows = std::uint32_t(kernels::floor_power_of_two(
        std::min({std::uint64_t(kernels::strips::most_rows), strip_frames / frames,
                  most_strip_points / size / frames, history / fewest_strips})));
    const bursts::resolution grid{std::uint32_t(size),
                                  spectra.row_samples,
                                  std::uint32_t(frames),
                                  std::uint32_t(history),
                                  {made.bins, strip_rows}};
    // To the machine a history is the window, and a strip is a tile.
    made.fixed_window = frames;
    made.first.window = history;
    made.first.threshold = given.real_if_set("min_snr_db");
    made.row_samples = grid.frames * grid.step;
    made.row_option = "fft_size";
    made.row_cost = frames * size;
    made.lag_samples = made.timed_lag = spectra.lag_samples;
    made.holds_memory = true;
    made.noise_bandwidth = spectra.noise_bandwidth;

    made.computed.reduce = strip_stage(spectra, grid);
    made.computed.states = grid.strip.floats();
    made.computed.values = made.bins;
    made.computed.longest_tile = {strip_rows};
    made.computed.make_tracker = [grid, hold = given.integer("hold"),
                                  full_scale = full_scale_of(given, made.dtype)] {
        return make_box_tracker(grid, hold, 1 / (full_scale * full_scale));
    };
    made.setters["min_snr_db"] = [](const option_value& next) {
        const auto* number = std::get_if<double>(&next);
        const auto least = number ? std::optional(*number) : std::nullopt;
        return [least](window_setup& setup) { setup.threshold = least; };
    };
}

catalog_entry detect()
{
    catalog_entry entry = spectral_entry("detect", "Detect", {});
    option_info frames = *entry.find("window");
    frames.label = "Frames in a Row";
    frames.help = "Frames in each row of the spectrogram. They overlap by half.";
    frames.range_words = "Frames in a Row is a whole number from 1 to 2^40";
    frames.example = 4;
    frames.is_live = false;
    frames.rules = {
        {"FFT Size times Frames in a Row is at most 2^23", "#fft_size * #window <= 2**23"}};
    option decibels = decibels_option();
    decibels.help = "Gives the floor in decibels.";
    entry.options = framed_options(
        {*entry.find("fft_size"), frames},
        {option::count(
             "history", 1024, "History (rows)",
             "Rows from which the floor is learnt. A box comes within so many rows of its "
             "end, and one that lasts longer comes in pieces.")
             .from(16, 1 << 20)
             .checked("History times the number of bins is at most 2^26",
                      "#history * " + entry.items.output + " <= 2**26")
             .marked(&option::positional),
         option::count("hold", 0, "Hold (samples)",
                       "Gaps of up to so many samples do not end a box, as on-off keying needs.")
             .from(0, 0x1p40)
             .marked(&option::positional),
         option::real("min_snr_db", std::nullopt, "Min SNR (dB)", "Weaker boxes are dropped.")
             .from(-1000, 1000)
             .unset_means("Any")
             .marked(&option::is_live)
             .marked(&option::positional),
         decibels});
    entry.options.erase(
        std::find_if(entry.options.begin(), entry.options.end(),
                     [](const option_info& row) { return row.name == "cumulative"; }));
    entry.summary = "Finds transmissions of any form, and sends a box for each: its start, length, "
                    "band, SNR and power. It learns the noise floor by itself, and gives that in "
                    "the units of spectrum.";
    entry.formula = "a row = spectrum's mean over some frames that overlap by half\n"
                    "snr = the signal's mean power in a box / the floor's";
    entry.ports = {
        {"floor", port_kind::real, "", "The noise floor in each bin, once in each `history`."}};
    entry.detection = "a dict for each box: offset, count, low, high, snr_db, power and continues, "
                      "and time, low_hz and high_hz where known.";
    entry.finds_boxes = true;
    entry.degree = 2;
    entry.prepare = prepare;
    return entry;
}

const enrolment enrolled{detect};

} // namespace
} // namespace gr::cureduce

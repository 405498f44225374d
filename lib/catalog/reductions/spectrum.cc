// SPDX-License-Identifier: GPL-3.0-or-later

#include "lib/catalog/frames.h"
#include "lib/pipeline/power_spectra.h"

namespace gr::cureduce {
namespace {

void prepare(const arguments& given, draft& made)
{
    made.computed = power_spectra(cut_frames(given, {made.dtype}, made), given.flag("kurtosis"));
    if (!given.flag("kurtosis"))
        return;
    made.check_window = [](std::uint64_t window, std::uint64_t) {
        if (window < 2)
            refuse("window", window, "a kurtosis needs at least 2 frames");
    };
}

catalog_entry spectrum()
{
    catalog_entry entry = spectral_entry(
        "spectrum", "Spectrum",
        {option::flag("kurtosis", false, "Kurtosis",
                      "Adds a port with each bin's spectral kurtosis: 1 for noise, near 0 for a "
                      "carrier and above 1 for pulses. It is never scaled or in decibels.")
             .checked("A Kurtosis needs at least 2 Frames Averaged",
                      "not @kurtosis or #window >= 2"),
         decibels_option()});
    entry.summary = "The mean, greatest and least power in each FFT bin over a window of frames. "
                    "It reads a plain sample stream, and gives vectors of bins with DC in the "
                    "centre. A tone of amplitude 1 centred on a bin reads 1, or 0 dB.";
    entry.formula = "P = |FFT(taper · frame)|² / (Σ taper)²\nmean, max and min of P in each bin\n"
                    "kurtosis = (n + 1) / (n − 1) · (n·ΣP² / (ΣP)² − 1)";
    entry.ports = {{"mean", port_kind::real, "", "The mean power in each bin."},
                   {"max", port_kind::real, "",
                    "The greatest power in each bin, which keeps a short burst in sight."},
                   {"min", port_kind::real, "", "The least power in each bin."},
                   {"kurtosis", port_kind::real, "kurtosis", "The spectral kurtosis of each bin."}};
    entry.degree = 2;
    entry.prepare = prepare;
    return entry;
}

const enrolment enrolled{spectrum};

} // namespace
} // namespace gr::cureduce

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "fft_stage.h"
#include "statistic.h"

namespace gr::cureduce {

/// The power in each bin of one input's frames. It takes the FFTs itself, so it follows no stage.
statistic power_spectra(const fft_frames& frames, bool kurtosis);

} // namespace gr::cureduce

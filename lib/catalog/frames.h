// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the reductions that begin with an FFT share: frames, tapers and scaling.

#include "catalog.h"
#include "lib/pipeline/fft_stage.h"

namespace gr::cureduce {

/// An entry with the types and options of an FFT, and then its `own`.
catalog_entry spectral_entry(const std::string& name, const std::string& label,
                             const option_list& own);

/// The bins that `fft_size` gives.
std::uint32_t bins_of(const arguments& given, sample_type dtype);

/// Makes the rows frames. It is left to take their FFTs.
fft_frames cut_frames(const arguments& given, const input_wiring& inputs, draft& made);

} // namespace gr::cureduce

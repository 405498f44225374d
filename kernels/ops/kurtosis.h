// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "spectrum.h"

namespace gr::cureduce::kernels {

using kurtosis_operators = operator_list<spectrum_op<true>>;

} // namespace gr::cureduce::kernels

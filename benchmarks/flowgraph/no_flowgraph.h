// SPDX-License-Identifier: GPL-3.0-or-later
// The cases that call a reducer on host memory, and so need none of GNU Radio's slow headers.
#pragma once

#include "common/harness.h"

namespace bench {

void add_volk(suite& cases);
void add_sliding_totals(suite& cases);

} // namespace bench

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dwells.h"
#include "lags/clutter.h"
#include "lags/energies.h"
#include "lags/peak.h"
#include "lags/sums.h"

/// Every job that teams run, for each backend to compile.
#define CUREDUCE_TEAM_JOBS(EACH)                                                                   \
    EACH(correlate::dwell_job)                                                                     \
    EACH(correlate::best_dwell_job)                                                                \
    EACH(lags::chunks_job)                                                                         \
    EACH(lags::measures_job)                                                                       \
    EACH(lags::energies_job)                                                                       \
    EACH(lags::columns_job)                                                                        \
    EACH(lags::cells_job)                                                                          \
    EACH(lags::fit_job)                                                                            \
    EACH(lags::subtract_job)                                                                       \
    EACH(lags::map_job)                                                                            \
    EACH(lags::peak_job)

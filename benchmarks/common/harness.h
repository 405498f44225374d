// SPDX-License-Identifier: GPL-3.0-or-later
// Runs a list of cases and prints one JSON line for each, for scripts/bench to read.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace bench {

using figures = std::map<std::string, double>;

struct benchmark {
    std::string section;
    std::string name; ///< words that the report splits into a grid's row and column
    std::string who;  ///< our backend, or the peer
    /// Throws if the code failed or gave a wrong answer.
    std::function<figures()> measure;
};

using suite = std::vector<benchmark>;

struct run_policy {
    /// A case that takes longer has hung, and SIGALRM ends the process.
    unsigned seconds_per_case;
    /// Asked after a failure. False ends the process, so that a new one can go on with `--from`.
    std::function<bool()> can_continue;
};

/// The whole of main(). Takes `--only SECTION,...`, `--filter REGEX` and `--from INDEX`.
int run_suite(int argc, char** argv, const std::function<suite()>& make_suite,
              const run_policy& policy);

/// The value that `share` of the values do not exceed.
double quantile(std::vector<double> values, double share);
double median(std::vector<double> values);

/// Seconds on the monotonic clock.
double now();
void sleep_until(double time);

} // namespace bench

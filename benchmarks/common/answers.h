// SPDX-License-Identifier: GPL-3.0-or-later
// Whether a result is right, by the tests' oracle.
#pragma once

#include "common/job.h"

namespace bench {

/// One result of one port.
struct answer {
    std::vector<long double> values; ///< I and Q apart, and before `scale`
    long double slack = 0;           ///< the error that the contract allows each

    /// The root of the sum of their squares.
    long double size() const;
};

/// The answer at each port for the window that starts at sample `first`, in that sample's bin.
std::vector<answer> expected(const job& task, const streams& inputs, std::uint64_t first);

/// Peers accumulate in float, and are held to this relative error instead of our contract.
constexpr double peer_error = 2e-3;

/// Throws unless `got` is within `slack` of `want`.
void require_close(std::complex<double> got, std::complex<double> want, double slack,
                   const std::string& what);

/// Throws unless `got`, one result of type `out` in host memory, is the answer.
void require_answer(const job& task, const answer& want, const void* got, sample_type out,
                    double extra_relative_error = 0);

} // namespace bench

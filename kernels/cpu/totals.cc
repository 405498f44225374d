// SPDX-License-Identifier: GPL-3.0-or-later

#include "../totals.h"

namespace gr::cureduce::kernels {

namespace {

void add_on_cpu(const add_job& shared)
{
    with_words(shared.kind, [work = shared](auto partial, auto total) {
        for (uint64_t chain = 0; chain < work.chains(); ++chain)
            for (uint32_t word = 0; word < work.words; ++word)
                add_chain<decltype(partial), decltype(total)>(work, chain, word);
    });
}

} // namespace

const kernel<add_job> add_totals{add_on_cpu, CUREDUCE_IF_CUDA(add_totals_on_cuda)};

} // namespace gr::cureduce::kernels

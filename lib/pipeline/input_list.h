// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "kernels/input_set.h"
#include "lib/backend/queue.h"

#include <algorithm>

namespace gr::cureduce {

/// Where a pipeline's inputs come from.
struct input_wiring {
    sample_type type;
    std::uint32_t count = 1;
    bool interleaved = false; ///< they share one stream, and take turns in it

    std::uint32_t streams() const { return interleaved ? 1 : count; }
    std::uint32_t stride() const { return interleaved ? count : 1; }
};

/// Tells kernels where any number of inputs are.
class input_list
{
public:
    input_list(queue& backend, const input_wiring& wiring) : d_backend(backend), d_wiring(wiring)
    {
        if (wiring.streams() > 2)
            d_listed = backend.allocate(wiring.count * sizeof(std::byte*));
    }

    /// It holds until the next call's work.
    kernels::input_set locate(const input_pointers& streams)
    {
        if (streams.size() == 1)
            return {streams[0], std::int64_t(size_of(d_wiring.type)), nullptr, d_wiring.stride()};
        const std::int64_t spacing = distance(streams[0], streams[1]);
        const auto is_uneven = [&](auto* x, auto* y) { return distance(x, y) != spacing; };
        if (std::adjacent_find(streams.begin(), streams.end(), is_uneven) == streams.end())
            return {streams[0], spacing, nullptr, 1};

        auto* const listed = reinterpret_cast<const std::byte**>(d_listed.get());
        kernels::list_job piece{};
        for (std::size_t done = 0; done < streams.size(); done += piece.count) {
            piece.to = listed + done;
            piece.count = std::min<std::size_t>(streams.size() - done, kernels::list_job::most);
            std::copy_n(streams.data() + done, piece.count, piece.starts);
            d_backend.run(kernels::list_inputs, piece);
        }
        return {nullptr, 0, listed, 1};
    }

private:
    static std::int64_t distance(const std::byte* from, const std::byte* to)
    {
        return reinterpret_cast<std::intptr_t>(to) - reinterpret_cast<std::intptr_t>(from);
    }

    queue& d_backend;
    const input_wiring d_wiring;
    backend_memory d_listed;
};

} // namespace gr::cureduce

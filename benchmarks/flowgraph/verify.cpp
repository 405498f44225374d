// SPDX-License-Identifier: GPL-3.0-or-later
// Works out what a lane's results should have been from its sources' patterns.
#include "common/arrays.h"
#include "common/search.h"
#include "flowgraph/graph.h"

#include <stdexcept>

namespace bench {
namespace {

pattern taps_of(const job& task) { return {sample_type::fc32, 1, task.window}; }

/// A stock chain has a port for each pair, and its delays put zeros before the first frames.
void verify_pair(const lane& finished, const streams& x, std::size_t port, const probe::item& item)
{
    const job& task = finished.task;
    int i = 0, j = int(port);
    while (j > i)
        j -= ++i;
    const std::size_t bin = task.has_fft() ? fft_size / 2 : 0;
    const std::uint64_t early = fft_size * (task.opts.taps_per_bin - 1);
    if (item.index == 0 && early > 0)
        return;
    require_entry(task, x, item.index * finished.samples_per_result() - early, bin, i, j,
                  sample_at(item.bytes.data(), sample_type::fc32, bin), peer_error);
}

void verify_item(const lane& finished, const streams& x, std::size_t port, const probe::item& item)
{
    const job& task = finished.task;
    const sample_type type = finished.port_types[port];
    // A stock moving average starts with zeros for its history.
    const std::uint64_t early = finished.ours ? 0 : task.window - task.hop();
    if (task.is_matrix() && !finished.ours) {
        if (port % 8 == 1) // each takes a fifth of a second
            verify_pair(finished, x, port, item);
    } else if (task.has_fft() || task.is_matrix()) {
        require_result(task, x, item.index, item.bytes.data(), type);
    } else if (item.index >= early) {
        require_answer(task, expected(task, x, item.index * task.hop() - early).at(port),
                       item.bytes.data(), type, finished.ours ? 0 : peer_error);
    }
}

template <class T>
T value_in(const probe::item& item, std::size_t which)
{
    return reinterpret_cast<const T*>(item.bytes.data())[which];
}

void verify_search(const lane& finished)
{
    const job& task = finished.task;
    const pattern& stream = finished.inputs.front()->samples();
    const gr::cureduce::template_list& templates = task.opts.templates.value();
    if (!finished.ours) {
        // A filter's output comes at the end of its match.
        for (std::size_t which = 0; which < templates.size(); ++which) {
            const probe::item& last = finished.probes[which]->kept().back();
            const std::size_t length = templates[which].size();
            const double want =
                direct_score(task, which, 0, stream, last.index + 1 - length, false);
            require_close(value_in<float>(last, 0), want, peer_error * (want + 1), "|c|^2");
        }
        return;
    }
    for (const std::size_t kept : {std::size_t{0}, finished.probes[0]->kept().size() - 1}) {
        const auto item = [&](int port) -> const probe::item& {
            return finished.probes[port]->kept().at(kept);
        };
        // Stopping may leave one port a batch behind another.
        if (item(0).index != item(1).index || item(0).index != item(2).index)
            continue;
        for (const std::size_t which : {std::size_t{0}, templates.size() - 1})
            require_peak(task, which, stream.from(item(0).index * task.window),
                         value_in<float>(item(0), which), value_in<std::int64_t>(item(1), which),
                         value_in<float>(item(2), which));
    }
}

} // namespace

void give_taps(job& task)
{
    const pattern taps = taps_of(task);
    task.opts.taps.emplace();
    for (std::uint64_t i = 0; i < task.window; ++i)
        task.opts.taps->push_back(taps[i]);
}

void verify(const lane& finished)
{
    const job& task = finished.task;
    if (task.opts.templates)
        return verify_search(finished);
    streams x;
    for (const auto& input : finished.inputs)
        x.push_back(input->samples());
    if (task.opts.taps)
        x.push_back(taps_of(task));
    for (std::size_t port = 0; port < finished.probes.size(); ++port) {
        if (finished.probes[port]->kept().empty())
            throw std::runtime_error("port " + std::to_string(port) + " gave nothing");
        for (const probe::item& item : finished.probes[port]->kept())
            verify_item(finished, x, port, item);
    }
}

} // namespace bench

// SPDX-License-Identifier: GPL-3.0-or-later
// Works out what a lane's results should have been from its sources' patterns.
#include "common/arrays.h"
#include "common/search.h"
#include "flowgraph/graph.h"

#include <gnuradio/cureduce/reducer.h>

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>

namespace bench {
namespace {

pattern taps_of(const job& task) { return {sample_type::fc32, 1, task.window}; }

/// The streams repeat, so even a window of 10^10 samples is made of a few distinct runs.
totals totals_of(const pattern& a, const pattern& b, std::uint64_t first, std::uint64_t count)
{
    const double scale = full_scale(a.table.part);
    std::map<std::array<std::uint64_t, 3>, totals> seen;
    totals whole{};
    for (std::uint64_t position = first; position < first + count;) {
        const std::uint64_t in_a = a.offset(position);
        const std::uint64_t in_b = b.offset(position);
        const std::uint64_t run =
            std::min({first + count - position, a.run(position), b.run(position)});
        const auto [entry, is_new] = seen.try_emplace({in_a, in_b, run});
        for (std::uint64_t i = 0; is_new && i < run; ++i)
            entry->second.add(a.table[in_a + i], b.table[in_b + i], scale);
        whole.merge(entry->second);
        position += run;
    }
    return whole;
}

/// A stock chain has a port for each pair, and its delays put zeros before the first frames.
void verify_pair(const lane& finished, const stream_reader& x, std::size_t port,
                 const probe::item& item)
{
    const job& task = finished.task;
    int i = 0, j = int(port);
    while (j > i)
        j -= ++i;
    const std::size_t bin = task.has_fft() ? fft_size / 2 : 0;
    const std::uint64_t early = fft_size * (task.opts.taps_per_bin - 1);
    if (item.index == 0 && early > 0)
        return;
    answer want =
        direct_entry(task, x, item.index * finished.samples_per_result() - early, bin, i, j);
    want.slack += peer_error * std::abs(want.value);
    const sample got = view_of(item.bytes.data(), sample_type::fc32)[bin];
    require_close({got.re, got.im}, want, "port " + std::to_string(port));
}

void verify_array(const lane& finished, std::size_t port, const probe::item& item)
{
    const stream_reader x = [&](int stream, std::uint64_t position) {
        const pattern& samples = finished.inputs[stream]->samples();
        return samples.table[samples.offset(position)];
    };
    if (finished.ours || !finished.task.is_matrix())
        require_entries(finished.task, x, item.index,
                        view_of(item.bytes.data(), finished.port_types.front()));
    else if (port % 8 == 1) // each takes a fifth of a second
        verify_pair(finished, x, port, item);
}

/// For a reduction with no formula here. The tests hold the reducer to an exact one.
void verify_by_reducer(const lane& finished, std::size_t port, const probe::item& item)
{
    const job& task = finished.task;
    std::array<std::vector<char>, 2> samples;
    for (std::size_t i = 0; i < finished.inputs.size(); ++i) {
        samples.at(i).resize(task.window * size_of(task.type(static_cast<int>(i))));
        finished.inputs[i]->samples().write(samples.at(i).data(), item.index * task.window,
                                            task.window);
    }
    std::vector<char> right(item.bytes.size());
    gr::cureduce::reducer::outputs out{};
    out.at(port) = right.data();
    gr::cureduce::reducer(task.reduction, task.window, task.opts)
        .run_on_host({samples[0].data(), samples[1].data()}, out);
    const sample_type type = finished.port_types[port];
    // The reducer lacks the sample before the window.
    const double boundary = task.reduction == "zero_crossings" ? 1 : 0;
    for (std::size_t i = 0; i < right.size() / size_of(type); ++i) {
        const sample got = view_of(item.bytes.data(), type)[i],
                     want = view_of(right.data(), type)[i];
        require_close({got.re, got.im},
                      {{want.re, want.im}, boundary + 1e-6 * std::hypot(want.re, want.im)},
                      "port " + std::to_string(port));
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
    const auto from = [&](std::uint64_t start) {
        return [&stream, start](std::uint64_t n) { return stream.table[stream.offset(start + n)]; };
    };
    const gr::cureduce::template_list& templates = task.opts.templates.value();
    if (!finished.ours) {
        // A filter's output comes at the end of its match.
        for (std::size_t which = 0; which < templates.size(); ++which) {
            const probe::item& last = finished.probes[which]->kept().back();
            const std::size_t length = templates[which].size();
            const double want =
                direct_score(task, which, 0, from(last.index + 1 - length), 0, false);
            require_close(value_in<float>(last, 0), {want, peer_error * (want + 1)}, "|c|^2");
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
            require_peak(task, which, from(item(0).index * task.window),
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
        task.opts.taps->emplace_back(taps.table[i].re, taps.table[i].im);
}

void verify(const lane& finished)
{
    const job& task = finished.task;
    if (task.opts.templates)
        return verify_search(finished);
    // A stock moving average starts with zeros for its history.
    const std::uint64_t early = finished.ours ? 0 : task.window - task.hop();
    const pattern& a = finished.inputs.front()->samples();
    const pattern b = task.opts.taps ? taps_of(task) : finished.inputs.back()->samples();
    for (std::size_t port = 0; port < finished.probes.size(); ++port) {
        if (finished.probes[port]->kept().empty())
            throw std::runtime_error("port " + std::to_string(port) + " gave nothing");
        for (const probe::item& item : finished.probes[port]->kept()) {
            if (task.has_fft() || task.is_matrix()) {
                verify_array(finished, port, item);
                continue;
            }
            if (item.index < early)
                continue;
            if (task.reduction == "zero_crossings") {
                verify_by_reducer(finished, port, item);
                continue;
            }
            try {
                require_answer(task, totals_of(a, b, item.index * task.hop() - early, task.window),
                               port, item.bytes.data(), finished.port_types[port],
                               finished.ours ? 0 : peer_error);
            } catch (const no_formula&) {
                verify_by_reducer(finished, port, item);
            }
        }
    }
}

} // namespace bench

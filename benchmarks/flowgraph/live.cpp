// SPDX-License-Identifier: GPL-3.0-or-later
// Flowgraphs fed in real time: CPU use and latency.
#include "flowgraph/graph.h"

#include <algorithm>
#include <stdexcept>

namespace bench {
namespace {

// Long enough for the backlog from loading kernels to clear.
constexpr double settle_seconds = 0.15;
constexpr double packet_seconds = 250e-6;
// Windows of a millisecond give a thousand latencies a second at any rate.
constexpr double window_seconds = 1e-3;

feed radio_at(double rate)
{
    return {feed::kind::paced, rate,
            static_cast<std::uint64_t>(std::max(1.0, rate * packet_seconds))};
}

job sum_at(const std::string& backend, double rate, std::uint64_t window)
{
    job task = on_backend(backend, "sum", "fc32", window);
    task.opts.sample_rate = rate;
    return task;
}

std::uint64_t short_window(double rate) { return std::llround(rate * window_seconds); }

std::string in_samples_a_second(double rate) { return std::to_string(std::llround(rate)); }

/// The jobs all read one source.
figures run_cpu_use(const std::vector<job>& tasks, const feed& how, double seconds)
{
    graph flow;
    const sources stream = make_sources(tasks.front(), how);
    for (std::size_t i = 0; i + 1 < tasks.size(); ++i)
        flow.add_job(tasks[i], stream);
    const job& task = tasks.back();
    const lane made = flow.add_job(task, stream);
    flow.start();
    sleep_until(now() + settle_seconds);
    const double percent = flow.cpu_percent(seconds);
    const source& radio = *made.inputs.front();
    const double behind =
        now() - radio.due(made.probes.front()->newest().items * task.window + task.window);
    flow.finish();
    if (behind < 0.1)
        return {{"cpu_percent", percent}};
    if (task.opts.backend == "cuda")
        throw std::runtime_error("the flowgraph did not keep up with its source");
    return {{"fell_behind", 1}};
}

/// Starts the flowgraph, and gives the marks that a probe makes once it has settled.
std::vector<mark> watch(graph& flow, const probe& output, double seconds)
{
    flow.start();
    sleep_until(now() + settle_seconds);
    const std::size_t settled = std::max<std::size_t>(output.marks().size(), 1);
    sleep_until(now() + seconds);
    // One more, so that whatever is held up now is counted too.
    const std::uint64_t so_far = output.newest().items;
    flow.wait_until([&] { return output.newest().items > so_far; });
    const std::vector<mark> marks = output.marks();
    flow.finish();
    return {marks.begin() + static_cast<std::ptrdiff_t>(settled - 1), marks.end()};
}

figures summary(const std::vector<double>& delays)
{
    return {{"median_ms", 1e3 * median(delays)}, {"p99_ms", 1e3 * quantile(delays, 0.99)}};
}

/// From when a window's last packet was due, so that a source held up by a full buffer counts.
figures run_latency(const job& task, const feed& how)
{
    graph flow;
    const lane made = flow.add_job(task, make_sources(task, how));
    const std::vector<mark> marks = watch(flow, *made.probes.front(), 1.0);
    std::vector<double> delays;
    for (std::size_t i = 1; i < marks.size(); ++i)
        for (std::uint64_t results = marks[i - 1].items + 1; results <= marks[i].items; ++results)
            delays.push_back(marks[i].time - made.inputs.front()->due(results * task.window));
    return summary(delays);
}

/// How old the oldest sample is each time that another reader of our block's source gets some.
figures run_other_reader(const job& task)
{
    graph flow;
    const sources inputs = make_sources(task, {feed::kind::greedy, task.opts.sample_rate});
    flow.add_job(task, inputs);
    const auto reader = gnuradio::make_block_sptr<probe>(task.sample_bytes());
    flow.add(reader, wires_of(inputs));
    const std::vector<mark> marks = watch(flow, *reader, 0.7);
    std::vector<double> delays;
    for (std::size_t i = 1; i < marks.size(); ++i)
        delays.push_back(marks[i].time - inputs.front()->due(marks[i - 1].items + 1));
    return summary(delays);
}

/// A source that gives two and a half windows, and is then quiet for `seconds`.
feed bursts(const job& task, double seconds)
{
    const std::uint64_t packet = task.window * 5 / 2;
    return {feed::kind::paced, packet / seconds, packet};
}

} // namespace

void add_paced(suite& cases, const std::string& who)
{
    for (const double rate : {1e6, 10e6, 50e6, 200e6, 400e6})
        cases.push_back({"paced", in_samples_a_second(rate), who, [=] {
                             return run_cpu_use({sum_at(who, rate, usual_window)}, radio_at(rate),
                                                rate == 200e6 ? 1.0 : 0.4);
                         }});
    constexpr double rate = 200e6;
    std::vector<job> four = measurements(who, 4);
    for (job& task : four)
        task.opts.sample_rate = rate;
    cases.push_back({"paced_four", in_samples_a_second(rate), who,
                     [=] { return run_cpu_use(four, radio_at(rate), 1.0); }});
}

void add_latency(suite& cases, const std::string& who)
{
    const auto add = [&](const std::string& kind, double rate,
                         const std::function<figures()>& run) {
        cases.push_back({"latency", kind + " " + in_samples_a_second(rate), who, run});
    };
    for (const double rate : {10e3, 100e3, 1e6, 20e6, 200e6}) {
        const job task = sum_at(who, rate, short_window(rate));
        add("steady", rate, [=] { return run_latency(task, radio_at(rate)); });
    }
    for (const double rate : {10e3, 200e6}) {
        const job task = sum_at(who, 0, short_window(rate));
        add("steady_rate_unset", rate, [=] { return run_latency(task, radio_at(rate)); });
    }
    // The gap is no multiple of max_latency, so that bursts meet the block's timer at every phase.
    for (const double declared : {1e6, 0.0}) {
        const job task = sum_at(who, declared, short_window(1e6));
        add(declared > 0 ? "quiet" : "quiet_rate_unset", 1e6,
            [=] { return run_latency(task, bursts(task, 0.037)); });
    }
    // Below 1 MS/s, GNU Radio's default buffer alone holds more than max_latency.
    for (const double rate : {1e6, 20e6, 200e6}) {
        const job task = sum_at(who, rate, usual_window);
        add("other_reader", rate, [=] { return run_other_reader(task); });
    }
    // The longest window for which the upstream buffer grows.
    for (const double rate : {20e6, 200e6}) {
        const job task = sum_at(who, rate, 1 << 22);
        add("other_reader_long_window", rate, [=] { return run_other_reader(task); });
    }
    const job idle = sum_at(who, 1e6, usual_window);
    cases.push_back(
        {"latency", "idle", who, [=] { return run_cpu_use({idle}, bursts(idle, 3600), 1.0); }});
}

} // namespace bench

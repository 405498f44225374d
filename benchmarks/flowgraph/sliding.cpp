// SPDX-License-Identifier: GPL-3.0-or-later
// Sliding windows and banks of matched filters.
#include "common/search.h"
#include "flowgraph/graph.h"

namespace bench {
namespace {

constexpr std::uint64_t sliding_window = 4096;

/// Over longer than is usual, since a stock bank's filters take turns of a tenth of a second.
figures run_slowly(const job& task)
{
    graph flow;
    flow.add_job(task, make_sources(task));
    return flow.mean_throughput(task.opts.backend == "cuda" ? 0.4 : task.opts.templates ? 2 : 0.5);
}

void add_case(suite& cases, const char* section, const std::string& name, const std::string& who,
              const std::function<job()>& make_job)
{
    cases.push_back({section, name, who, [=] {
                         job task = make_job();
                         task.opts.backend = who;
                         return run_slowly(task);
                     }});
}

void add_hop(suite& cases, const char* section, const std::string& who, const char* reduction,
             const char* dtype, std::uint64_t window, std::uint64_t hop)
{
    job task = on_backend(who, reduction, dtype, window);
    task.opts.hop = hop;
    add_case(cases, section,
             task.label() + " " + std::to_string(window) + "/" + std::to_string(hop), who,
             [=] { return task; });
}

void add_bank(suite& cases, const char* section, const std::string& who, const bank& filters)
{
    // Stock filters have no offsets, and would take minutes to fill buffers behind long ones.
    if (!is_stock(who) || filters.length == 1024)
        add_case(cases, section, "correlate " + filters.name, who,
                 [=] { return filters.as_job(); });
}

} // namespace

void add_sliding(suite& cases, const std::string& backend)
{
    for (const char* reduction : {"sum", "power"})
        for (const char* dtype : {"f32", "fc32"}) {
            for (const std::string& who : contenders(backend))
                add_hop(cases, "sliding", who, reduction, dtype, sliding_window, 1);
            for (const std::uint64_t window : {usual_window, sliding_window})
                for (const std::uint64_t share : {2, 4})
                    add_hop(cases, "overlap", backend, reduction, dtype, window, window / share);
        }
    for (const std::uint64_t window : {64, 1 << 20})
        add_hop(cases, "sliding", backend, "sum", "f32", window, 1);
    for (const char* reduction : {"mean_stddev", "min_max"})
        for (const char* dtype : {"fc32", "sc16"})
            for (const std::uint64_t share : {2, 4})
                add_hop(cases, "overlap", backend, reduction, dtype, sliding_window,
                        sliding_window / share);
    for (const bank& filters : banks)
        for (const std::string& who : contenders(backend))
            add_bank(cases, "search", who, filters);
}

void add_cpu_sliding(suite& cases)
{
    for (const char* who : {"cpu", stock_large}) {
        for (const char* dtype : {"f32", "fc32"})
            for (const std::uint64_t window : {std::uint64_t{64}, sliding_window})
                add_hop(cases, "host_sliding", who, "sum", dtype, window, 1);
        for (const bank& filters : banks)
            if (filters.length == 1024 && filters.templates > 1)
                add_bank(cases, "host_sliding", who, filters);
        for (const bank& filters : banks)
            if (filters.length == 1024 && filters.templates != 16)
                add_bank(cases, "host_heavy", who, filters);
    }
}

} // namespace bench

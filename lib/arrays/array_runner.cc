// SPDX-License-Identifier: GPL-3.0-or-later

#include "array_stream.h"
#include "kernels/cpu/threads.h"
#include "kernels/interruption.h"
#include "lib/base/refusal.h"
#include "lib/reducer/whole_input.h"

#include <mutex>

namespace gr::cureduce {

namespace {

// Threads take whole streams up to this long. They share each longer one, which Ctrl-C can then
// end.
constexpr double longest_lone_nanoseconds = 2e6;
constexpr double pass_nanoseconds = 300;

/// Things that take long to make, each lent to one thread at a time.
template <class Thing>
class spares
{
public:
    /// If `use` throws, the thing is not kept.
    template <class Use, class... Arguments>
    void lend(const Use& use, const Arguments&... made_from)
    {
        std::unique_ptr<Thing> thing;
        if (const std::lock_guard<std::mutex> guard(d_mutex); !d_idle.empty()) {
            thing = std::move(d_idle.back());
            d_idle.pop_back();
        }
        if (!thing)
            thing = std::make_unique<Thing>(made_from...);
        use(*thing);
        const std::lock_guard<std::mutex> guard(d_mutex);
        d_idle.push_back(std::move(thing));
    }

private:
    std::mutex d_mutex;
    std::vector<std::unique_ptr<Thing>> d_idle;
};

struct cpu_pipeline {
    explicit cpu_pipeline(const planner& choices) : made(choices, backend) {}

    cpu::cpu_queue backend;
    lone_pipeline made;
};

} // namespace

struct array_runner::impl {
    explicit impl(array_reduction reduction) : chosen(std::move(reduction)) {}

    void run_on_cpu(const std::vector<const void*>& in, std::uint64_t streams, std::uint64_t items,
                    const std::vector<void*>& out)
    {
        const std::uint64_t results = request.results_in(items);
        whole_input input{reduction, request.tail_rows(items)};
        if (input.tail_rows == 0)
            input.spare_rows = reduction.rows_in(items) - request.grid.end_of(results - 1);
        const route taken = as_stream.route_of(request.grid);
        const kernels::tiling tiles = as_stream.tiles_of(request.grid);

        const auto run_some = [&](std::uint64_t stream, std::uint64_t end) {
            whole_input::inputs from(in.size());
            whole_input::outputs to{};
            const auto run_on = [&](cpu_pipeline& spare) {
                for (; stream < end; ++stream) {
                    for (std::size_t i = 0; i < in.size(); ++i)
                        from[i] = static_cast<const std::byte*>(in[i]) +
                                  stream * items * reduction.item_samples *
                                      size_of(reduction.input_types[i]);
                    for (std::size_t p = 0; p < out.size(); ++p)
                        to[p] = out[p] ? static_cast<std::byte*>(out[p]) +
                                             stream * results * reduction.result_bytes(p)
                                       : nullptr;
                    input.run(spare.made.steps, input.make_pass(taken, tiles, from, to, false),
                              results);
                }
            };
            pipelines.lend(run_on, as_stream);
        };
        const kernels::cpu::thread_limit limit(reduction.threads);
        const std::uint64_t row_work =
            std::max<std::uint64_t>(reduction.row_cost, reduction.row_samples * in.size());
        const double each = pass_nanoseconds + double(reduction.rows_in(items)) * double(row_work);
        if (each <= longest_lone_nanoseconds)
            kernels::cpu::share(streams, each, run_some);
        else
            run_some(0, streams);
    }

    /// The streams pass through as one with resets, so that the link stays busy between them.
    void run_on_gpu(const std::vector<const void*>& in, std::uint64_t streams, std::uint64_t items,
                    const std::vector<void*>& out)
    {
        const auto run_on = [&](array_stream::impl& spare) {
            spare.reset();
            for (std::uint64_t stream = 1; stream < streams; ++stream)
                spare.windows.cutter().reset_at(spare.first_item + stream * items);
            spare.feed(in, streams * items, true, out, streams * request.results_in(items));
        };
        machines.lend(run_on, chosen);
    }

    const array_reduction chosen;
    const array_reduction::request& request = *chosen.d_request;
    const recipe& reduction = request.reduction;
    const planner as_stream{reduction, {false, false}}; ///< so that it gives a block's bits
    spares<cpu_pipeline> pipelines;
    spares<array_stream::impl> machines;
};

array_runner::array_runner(const array_reduction& reduction)
    : d_impl(std::make_shared<impl>(reduction))
{
    if (reduction.finds_boxes())
        refuse("reduction", d_impl->reduction.name, "its boxes come from an array_stream");
}

void array_runner::run(const std::vector<const void*>& in, std::uint64_t streams,
                       std::uint64_t items, const std::vector<void*>& out,
                       const std::function<void()>& between) const
{
    d_impl->request.require_ports(in.size(), out.size());
    d_impl->chosen.results_in(items); // refuses too few
    const kernels::interruptible stoppable(between);
    if (d_impl->request.wants_gpu)
        d_impl->run_on_gpu(in, streams, items, out);
    else
        d_impl->run_on_cpu(in, streams, items, out);
}

} // namespace gr::cureduce

// SPDX-License-Identifier: GPL-3.0-or-later

#include "cpu.h"
#include "worker_thread.h"

namespace gr::cureduce::cpu {

namespace {

// About five times what waking a thread costs, for an FFT.
constexpr std::uint64_t least_thread_samples = 1 << 16;

/// Where arithmetic is the limit, each batch in flight gets a thread. Otherwise a batch is finished
/// as it is submitted, and given out while it is in cache.
class cpu_executor : public executor
{
public:
    explicit cpu_executor(const executor_context& context)
        : d_memory(context.memory), d_depth(context.compute_bound ? slots : 1),
          d_runner(context.make_runner(d_queue))
    {
    }

    std::size_t depth() const override { return d_depth; }

    bool attach_outputs(const std::vector<ring>&, std::string&) override { return true; }

    void detach() noexcept override
    {
        for (worker_thread& thread : d_threads)
            thread.end();
    }

    void submit(std::size_t slot, const submission& batch) override
    {
        d_runner->begin(slot, batch.inputs, d_memory.answers[slot].data());
        if (depth() > 1 && batch.samples >= least_thread_samples)
            d_threads[slot].start([this, slot] { d_runner->reduce(slot); });
        else
            d_runner->reduce(slot);
        if (depth() == 1)
            d_runner->finish(slot);
    }

    void wait(std::size_t slot) override
    {
        d_threads[slot].wait();
        if (depth() > 1)
            d_runner->finish(slot);
    }

private:
    const workspace& d_memory;
    cpu_queue d_queue;
    const std::size_t d_depth;
    const std::unique_ptr<batch_runner> d_runner;
    std::array<worker_thread, slots> d_threads;
};

} // namespace

std::shared_ptr<executor> make_executor(const executor_context& context)
{
    return std::make_shared<cpu_executor>(context);
}

} // namespace gr::cureduce::cpu

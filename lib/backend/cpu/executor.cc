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
    explicit cpu_executor(const executor_context& context) : d_memory(context.memory)
    {
        for (std::size_t i = 0; i < (context.compute_bound ? slots : 1); ++i)
            d_runners.push_back(context.make_runner(*d_queue));
    }

    bool on_gpu() const override { return false; }
    std::size_t depth() const override { return d_runners.size(); }

    bool attach_outputs(const std::vector<ring>&, std::string&) override { return true; }

    void detach() noexcept override
    {
        for (worker_thread& thread : d_threads)
            thread.end();
    }

    void submit(std::size_t slot, const submission& batch) override
    {
        d_inputs[slot].clear();
        for (const input_span& input : batch.inputs)
            d_inputs[slot].push_back(input.data);
        const auto run = [this, slot] {
            d_runners[slot % depth()](slot, d_inputs[slot], d_memory.answers[slot].data());
        };
        if (depth() > 1 && batch.samples >= least_thread_samples)
            d_threads[slot].start(run);
        else
            run();
    }

    void wait(std::size_t slot) override { d_threads[slot].wait(); }

private:
    const workspace& d_memory;
    const std::unique_ptr<queue> d_queue = make_queue();
    std::vector<batch_runner> d_runners;
    std::array<input_pointers, slots> d_inputs;
    std::array<worker_thread, slots> d_threads;
};

} // namespace

std::shared_ptr<executor> make_executor(const executor_context& context)
{
    return std::make_shared<cpu_executor>(context);
}

} // namespace gr::cureduce::cpu

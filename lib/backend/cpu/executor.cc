// SPDX-License-Identifier: GPL-3.0-or-later

#include "cpu.h"

namespace gr::cureduce::cpu {

namespace {

/// A batch is finished as it is submitted, and given out while it is in cache.
class cpu_executor : public executor
{
public:
    explicit cpu_executor(const executor_context& context)
        : d_memory(context.memory), d_run(context.make_runner(d_queue))
    {
    }

    std::size_t depth() const override { return 1; }
    bool attach_outputs(const std::vector<ring>&, std::string&) override { return true; }

    void submit(std::size_t slot, const submission& batch) override
    {
        d_run(slot, batch.inputs, d_memory.answers[slot].data());
    }

    void wait(std::size_t) override {}

private:
    const workspace& d_memory;
    cpu_queue d_queue;
    const batch_runner d_run;
};

} // namespace

std::shared_ptr<executor> make_executor(const executor_context& context)
{
    return std::make_shared<cpu_executor>(context);
}

} // namespace gr::cureduce::cpu

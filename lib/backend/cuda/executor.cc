// SPDX-License-Identifier: GPL-3.0-or-later

// Input comes on a stream that its readers share, so the link never waits for a block's kernels.

#include "completion.h"
#include "cuda.h"
#include "input_link.h"
#include "queue.h"

#include <deque>
#include <list>

namespace gr::cureduce::cuda {

namespace {

// On a paced stream each CUDA call costs 5 to 20 microseconds of cold caches. A kernel can write
// this much straight to the host in less time than it takes to ask for a copy.
constexpr std::size_t most_mapped_answer_bytes = 64 << 10;

class cuda_executor : public executor
{
    using path = input_link::path;
    using load = input_link::load;
    using method = completion::method;

public:
    /// Made and deleted with its device current.
    cuda_executor(const executor_context& context, int device, bool always_stage)
        : d_memory(context.memory), d_batch_bytes(context.batch_bytes), d_device(device),
          d_path(!can_pin(device) ? path::unpinned
                 : always_stage   ? path::staged
                                  : path::in_place),
          d_queue(d_stream.get(), d_path != path::unpinned), d_run(context.make_runner(d_queue))
    {
        const std::size_t answer_bytes = d_memory.answers[0].size();
        d_answer = allocate(answer_bytes, d_device_bytes);
        // The padding between ports is copied with them.
        CUREDUCE_CUDA_CALL(cudaMemsetAsync(d_answer.get(), 0, answer_bytes, d_stream.get()));
        for (std::size_t slot = 0; slot < slots; ++slot)
            d_answered.emplace_back(d_stream.get());
        if (d_path != path::unpinned)
            pin_workspace();
    }

    void report(statistics& now) override
    {
        now.uploaded_bytes += std::exchange(d_uploaded_bytes, 0);
        now.pinned_bytes = d_workspace_bytes + d_output_bytes + d_queue.pinned_bytes();
        now.device_bytes = d_device_bytes + d_queue.device_bytes();
        if (!d_links.empty()) // a GPU that has stopped still tells how its last run went
            now.transfer = "in_place";
        for (const input_link& link : d_links) {
            now.pinned_bytes += link.pinned_bytes();
            now.device_bytes += link.device_bytes();
            if (link.taken() != path::in_place)
                now.transfer = "staged";
        }
    }

    std::string attach(const std::vector<ring>& rings) override
    {
        CUREDUCE_CUDA_CALL(cudaSetDevice(d_device));
        std::string warning;
        if (d_path == path::unpinned)
            warning = "copying input through the driver's own memory, which is slower, since this "
                      "platform cannot pin host memory in place";
        for (std::size_t i = 0; i < rings.size(); ++i)
            d_links.emplace_back(d_device, rings[i], d_path, d_memory.kept_tile[i],
                                 d_batch_bytes[i], warning);
        return warning;
    }

    bool attach_outputs(const std::vector<ring>& rings, std::string& warning) override
    {
        if (d_path != path::in_place ||
            !std::all_of(rings.begin(), rings.end(), std::mem_fn(&ring::double_mapped)))
            return false;
        try {
            for (const ring& each : rings) {
                d_output_pins.emplace_back(each.base, 2 * each.bytes, each.owner);
                d_output_bytes += each.bytes;
            }
        } catch (const gpu_error& failure) {
            warning = "copying results through the block's own memory, which is slower, since the "
                      "downstream buffer cannot be pinned: " +
                      std::string(failure.what());
        }
        return d_output_pins.size() == rings.size();
    }

    void detach() noexcept override
    {
        if (d_links.empty()) // the device may not be this thread's
            return;
        release([&] { cudaStreamSynchronize(d_stream.get()); });
        d_in_flight = 0;
        d_links.clear();
        d_output_pins.clear();
        d_output_bytes = 0;
    }

    void submit(std::size_t slot, const submission& batch) override
    {
        const load others = d_in_flight++ > 0 ? load::busy
                            : batch.is_paced  ? load::light
                                              : load::idle;
        const bool is_shared =
            std::any_of(d_links.begin(), d_links.end(), std::mem_fn(&input_link::is_shared));
        const method when_busy = is_shared ? method::asking : method::interrupt;
        if (others == load::busy && d_answered[d_last_slot].is_timed())
            d_answered[d_last_slot].expect(when_busy);
        d_last_slot = slot;

        d_on_device.assign(d_links.size(), nullptr);
        for (std::size_t i = 0; i < d_links.size() && batch.samples > 0; ++i)
            d_on_device[i] =
                d_links[i].fetch(slot, batch.spans[i], others, d_stream.get(), d_uploaded_bytes);

        const bool is_mapped = d_host_answers[slot] && batch.direct_outputs.empty() &&
                               batch.answer_bytes <= most_mapped_answer_bytes;
        d_run(slot, d_on_device, is_mapped ? d_host_answers[slot] : d_answer.get());
        if (!is_mapped)
            bring_back(slot, batch);
        d_answered[slot].expect(others == load::light ? method::timed : when_busy);
    }

    void wait(std::size_t slot) override
    {
        d_answered[slot].wait();
        --d_in_flight;
    }

private:
    void bring_back(std::size_t slot, const submission& batch)
    {
        std::size_t done = 0;
        const auto copy = [&](const direct_output& part) {
            CUREDUCE_CUDA_CALL(cudaMemcpyAsync(part.to, d_answer.get() + part.offset, part.bytes,
                                               cudaMemcpyDeviceToHost, d_stream.get()));
            done = part.offset + part.bytes;
        };
        std::for_each(batch.direct_outputs.begin(), batch.direct_outputs.end(), copy);
        if (done < batch.answer_bytes)
            copy({done, batch.answer_bytes - done, d_memory.answers[slot].data() + done});
    }

    void pin_workspace()
    {
        const auto pin_buffer = [&](const host_buffer& buffer) {
            d_workspace_pins.emplace_back(buffer.data(), buffer.size());
            d_workspace_bytes += buffer.size();
        };
        for (std::size_t slot = 0; slot < slots; ++slot) {
            pin_buffer(d_memory.answers[slot]);
            d_host_answers[slot] = device_address(d_memory.answers[slot].data());
        }
        std::for_each(d_memory.kept_tile.begin(), d_memory.kept_tile.end(), pin_buffer);
    }

    const workspace& d_memory;
    const std::vector<std::size_t> d_batch_bytes;
    const int d_device;
    const path d_path;
    std::uint64_t d_device_bytes = 0;
    std::uint64_t d_workspace_bytes = 0;
    std::uint64_t d_uploaded_bytes = 0;

    const stream d_stream = make_stream();
    cuda_queue d_queue;
    const batch_runner d_run;
    device_memory d_answer;
    std::vector<completion> d_answered;
    std::list<pin> d_workspace_pins;
    std::array<std::byte*, slots> d_host_answers{}; ///< as the GPU addresses them, if pinned

    std::deque<input_link> d_links;
    std::list<pin> d_output_pins;
    std::uint64_t d_output_bytes = 0;
    input_pointers d_on_device;
    std::size_t d_in_flight = 0;
    std::size_t d_last_slot = 0;
};

} // namespace

executor_factory executors(int device, bool always_stage)
{
    return [=](const executor_context& context) {
        return std::shared_ptr<executor>(
            on_device(device, [&] { return new cuda_executor(context, device, always_stage); }),
            deleted_on_device{device});
    };
}

} // namespace gr::cureduce::cuda

// SPDX-License-Identifier: GPL-3.0-or-later

// Uploads on one stream and reduces on another, so that the link never waits for a kernel.

#include "backend.h"
#include "completion.h"
#include "spectrum.h"

#include <cstring>
#include <list>

namespace gr::cureduce::cuda {

namespace {

// On a paced stream each CUDA call costs 5 to 20 microseconds of cold caches. A kernel can write
// this much straight to the host in less time than it takes to ask for a copy.
constexpr std::size_t most_direct_answer_bytes = 32 << 10;

/// How one input reaches the GPU while the block runs.
struct input_route {
    std::optional<pin> ring_pin;
    host_buffer staging; ///< a batch for each slot, if the ring is not pinned
    std::optional<pin> staging_pin;
};

class cuda_executor : public executor
{
public:
    /// Made and deleted with its device current.
    cuda_executor(const executor_context& context, int device, bool always_stage)
        : d_what(context.what), d_memory(context.memory), d_device(device),
          d_always_stage(always_stage), d_can_pin(can_pin(device)),
          d_batch_samples(context.plan.largest_batch_samples())
    {
        CUREDUCE_CUDA_CALL(d_what.cuda().load());
        d_upload_queue = make_stream();
        d_work_queue = make_stream();
        std::size_t slot_bytes = 0;
        for (std::size_t i = 0; i < d_what.input_types.size(); ++i) {
            d_input_offsets.push_back(slot_bytes);
            slot_bytes += batch_bytes(i);
        }
        for (slot_resources& slot : d_slots) {
            slot.input = allocate(slot_bytes, d_device_bytes);
            slot.uploaded = make_event(cudaEventDefault);
            slot.answered.emplace();
        }
        d_answer = allocate(context.plan.slot_bytes, d_device_bytes);
        // The padding between ports is copied with them.
        CUREDUCE_CUDA_CALL(
            cudaMemsetAsync(d_answer.get(), 0, context.plan.slot_bytes, d_work_queue.get()));
        if (context.taps)
            d_taps = allocate(context.taps->size() * sizeof(double), d_device_bytes);
        load_taps(context.taps);
        if (d_what.entry.has(with_fft))
            d_spectrum.emplace(context, d_work_queue.get(), d_device_bytes);
        if (d_can_pin)
            pin_workspace();
    }

    bool on_gpu() const override { return true; }

    executor_status status() const override
    {
        executor_status now = d_attached;
        now.pinned_bytes += d_workspace_bytes;
        now.device_bytes = d_device_bytes;
        return now;
    }

    void attach(const std::vector<ring>& rings) override
    {
        CUREDUCE_CUDA_CALL(cudaSetDevice(d_device));
        d_routes = std::vector<input_route>(rings.size());
        if (!d_can_pin) {
            d_attached.transfer = "staged";
            d_attached.warning = "copying input through the driver's own memory, which is slower, "
                                 "since this platform cannot pin host memory in place";
            return;
        }
        d_attached.transfer = "in_place";
        for (std::size_t i = 0; i < rings.size(); ++i) {
            input_route& route = d_routes[i];
            if (pin_in_place(route, rings[i]))
                continue;
            route.staging = host_buffer(slots * batch_bytes(i));
            route.staging_pin.emplace(route.staging.data(), route.staging.size());
            d_attached.pinned_bytes += route.staging.size();
            d_attached.transfer = "staged";
        }
    }

    void detach() noexcept override
    {
        if (d_routes.empty()) // the device may not be this thread's
            return;
        release([&] {
            cudaStreamSynchronize(d_upload_queue.get());
            cudaStreamSynchronize(d_work_queue.get());
        });
        d_in_flight = 0;
        d_routes.clear();
        d_attached = {};
    }

    void submit(std::size_t slot, const batch& work, const input_pointers& in,
                const result_layout& layout) override
    {
        slot_resources& mine = d_slots[slot];
        cudaStream_t queue = d_work_queue.get();
        const bool alone = d_in_flight++ == 0;
        if (alone) { // there is no kernel to overlap with
            upload(slot, work, in, queue);
        } else {
            upload(slot, work, in, d_upload_queue.get());
            CUREDUCE_CUDA_CALL(cudaEventRecord(mine.uploaded.get(), d_upload_queue.get()));
            CUREDUCE_CUDA_CALL(cudaStreamWaitEvent(queue, mine.uploaded.get(), 0));
        }
        load_taps(work.taps);

        const std::size_t bytes =
            work.as_states ? work.tiles.count * d_what.row_state_bytes() : layout.bytes();
        const bool direct = mine.host_answer && bytes <= most_direct_answer_bytes;
        std::byte* answer = direct ? static_cast<std::byte*>(mine.host_answer) : d_answer.get();
        for_each_pass(job_for(d_what, work, layout, answer), d_on_device, d_taps.get(),
                      [&](const kernels::job& job) {
                          if (d_spectrum)
                              d_spectrum->reduce(job);
                          else
                              CUREDUCE_CUDA_CALL(d_what.cuda().reduce(job, queue));
                      });

        if (!direct)
            CUREDUCE_CUDA_CALL(cudaMemcpyAsync(d_memory.answers[slot].data(), d_answer.get(), bytes,
                                               cudaMemcpyDeviceToHost, queue));
        mine.answered->record(queue, alone);
    }

    void wait(std::size_t slot) override
    {
        d_slots[slot].answered->wait();
        --d_in_flight;
    }

private:
    struct slot_resources {
        device_memory input;
        event uploaded;
        std::optional<completion> answered;
        void* host_answer = nullptr; ///< as the GPU addresses it, if it is pinned
    };

    std::size_t batch_bytes(std::size_t input) const
    {
        return kernels::round_up(d_batch_samples * size_of(d_what.input_types[input]), 256);
    }

    /// Taps change seldom and are not pinned, so this simply waits for the copy.
    void load_taps(const tap_table& taps)
    {
        if (taps == d_loaded_taps)
            return;
        CUREDUCE_CUDA_CALL(cudaMemcpyAsync(d_taps.get(), taps->data(),
                                           taps->size() * sizeof(double), cudaMemcpyHostToDevice,
                                           d_work_queue.get()));
        CUREDUCE_CUDA_CALL(cudaStreamSynchronize(d_work_queue.get()));
        d_loaded_taps = taps;
    }

    void pin_workspace()
    {
        const auto pin_buffer = [&](const host_buffer& buffer) {
            d_workspace_pins.emplace_back(buffer.data(), buffer.size());
            d_workspace_bytes += buffer.size();
        };
        for (std::size_t slot = 0; slot < slots; ++slot) {
            pin_buffer(d_memory.answers[slot]);
            CUREDUCE_CUDA_CALL(cudaHostGetDevicePointer(&d_slots[slot].host_answer,
                                                        d_memory.answers[slot].data(), 0));
        }
        for (const host_buffer& buffer : d_memory.kept_tile)
            pin_buffer(buffer);
    }

    bool pin_in_place(input_route& route, const ring& upstream)
    {
        if (d_always_stage || !upstream.double_mapped)
            return false;
        try {
            // Both mappings as one range, so that a batch may run across the wrap.
            route.ring_pin.emplace(upstream.base, 2 * upstream.bytes, upstream.owner);
        } catch (const gpu_error& failure) {
            d_attached.warning = "copying input through staging memory, which is slower, since "
                                 "the upstream buffer cannot be pinned: " +
                                 std::string(failure.what());
            return false;
        }
        d_attached.pinned_bytes += upstream.bytes;
        return true;
    }

    void upload(std::size_t slot, const batch& work, const input_pointers& in, cudaStream_t queue)
    {
        d_on_device.resize(in.size());
        for (std::size_t i = 0; i < in.size(); ++i) {
            const std::size_t bytes =
                work.tiles.rows() * d_what.bins * size_of(d_what.input_types[i]);
            const std::byte* from = in[i];
            if (work.start && d_routes[i].staging_pin) {
                std::byte* staged = d_routes[i].staging.data() + slot * batch_bytes(i);
                std::memcpy(staged, from, bytes);
                from = staged;
            }
            std::byte* to = d_slots[slot].input.get() + d_input_offsets[i];
            CUREDUCE_CUDA_CALL(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, queue));
            d_on_device[i] = to;
        }
    }

    const recipe& d_what;
    const workspace& d_memory;
    const int d_device;
    const bool d_always_stage;
    const bool d_can_pin;
    const std::uint64_t d_batch_samples;
    std::uint64_t d_device_bytes = 0;
    std::uint64_t d_workspace_bytes = 0;

    stream d_upload_queue;
    stream d_work_queue;
    std::array<slot_resources, slots> d_slots;
    std::vector<std::size_t> d_input_offsets;
    device_memory d_answer;
    device_memory d_taps;
    tap_table d_loaded_taps;
    std::optional<spectrum_stage> d_spectrum;
    std::list<pin> d_workspace_pins;

    std::vector<input_route> d_routes;
    executor_status d_attached;
    input_pointers d_on_device;
    std::size_t d_in_flight = 0;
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

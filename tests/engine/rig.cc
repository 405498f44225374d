// SPDX-License-Identifier: GPL-3.0-or-later

#include "rig.h"

#include "lib/backend/cpu/cpu.h"

#include <cmath>
#include <cstring>

namespace gr::cureduce::test {

namespace {

// The stream never moves in memory, as a ring does not.
constexpr std::size_t most_samples = 1 << 22;

class late_executor : public executor
{
public:
    late_executor(const executor_context& context, fault_plan& faults)
        : d_memory(context.memory), d_faults(faults), d_cpu(cpu::make_executor(context))
    {
        maybe_fail();
    }

    std::string attach(const std::vector<ring>&) override
    {
        maybe_fail();
        return {};
    }
    bool attach_outputs(const std::vector<ring>&, std::string&) override { return true; }

    void submit(std::size_t slot, const submission& batch) override
    {
        std::memset(d_memory.answers[slot].data(), 0x55, d_memory.answers[slot].size());
        maybe_fail();
        d_pending[slot] = batch;
    }

    void wait(std::size_t slot) override
    {
        maybe_fail();
        d_cpu->submit(slot, d_pending[slot]);
        d_cpu->wait(slot);
        for (const direct_output& part : d_pending[slot].direct_outputs)
            std::memcpy(part.to, d_memory.answers[slot].data() + part.offset, part.bytes);
    }

private:
    void maybe_fail()
    {
        if (d_faults.calls++ == d_faults.fail_at)
            throw gpu_error("injected");
    }

    const workspace& d_memory;
    fault_plan& d_faults;
    std::shared_ptr<executor> d_cpu;
    std::array<submission, slots> d_pending;
};

std::vector<std::byte> bytes_of(const std::vector<timed_detection>& boxes)
{
    if (boxes.size() < 5)
        throw std::logic_error("there are too few boxes to show anything");
    std::vector<double> values;
    for (const timed_detection& each : boxes)
        for (const auto& field : each.values)
            values.push_back(std::visit([](auto value) { return double(value); }, field.second));
    const auto* first = reinterpret_cast<const std::byte*>(values.data());
    return {first, first + values.size() * sizeof(double)};
}

} // namespace

executor_factory late_executors(fault_plan& faults)
{
    return [&faults](const executor_context& context) {
        return std::make_unique<late_executor>(context, faults);
    };
}

std::vector<tag_t> reset_tags(const std::set<std::uint64_t>& items)
{
    std::vector<tag_t> all;
    for (const std::uint64_t item : items) {
        all.emplace_back().offset = item;
        all.back().key = pmt::intern("retune");
    }
    return all;
}

std::vector<std::vector<std::byte>> reduce_floats(const std::string& name, const keywords& named,
                                                  executor_factory make_gpu, std::size_t samples,
                                                  unsigned chunk_seed)
{
    const arguments given(find_reduction(name), named);
    const recipe reduction = make_recipe(given);
    const std::size_t inputs = reduction.input_types.size();
    const std::size_t width = reduction.item_samples, items = samples / width;

    // The inputs are one stream, from starts that are not evenly spaced.
    std::minstd_rand random(1);
    std::vector<float> stream(samples + inputs * inputs);
    std::generate(stream.begin(), stream.end(), [&] { return float(random() % 1000) - 500; });
    for (std::size_t i = 0; i < samples && reduction.is_tracked(); ++i)
        stream[i] += i / (samples / 31) % 3 == 1 ? float(300 * std::sin(double(i))) : 0;
    random.seed(chunk_seed + 1);

    engine machine(reduction, given, std::move(make_gpu), [](const std::string&) {});
    machine.start(std::vector<ring>(inputs, {nullptr, 1 << 26, true, nullptr}), 0);
    machine.arrive({reset_tags({items * 3 / 7})});
    const std::size_t most_results =
        samples / reduction.row_samples / reduction.grid_of(reduction.first.window).hop + 3;
    std::vector<std::vector<std::byte>> ports;
    for (std::size_t p = 0; p < reduction.ports.size(); ++p)
        ports.emplace_back(most_results * reduction.result_bytes(p));
    input_view view;
    std::vector<tag_t> tags;
    std::size_t results = 0;
    for (progress made; !made.ended; view.start += made.consumed) {
        float* const unread = stream.data() + view.start * width;
        view.data.clear();
        for (std::size_t i = 0; i < inputs; ++i)
            view.data.push_back(reinterpret_cast<const std::byte*>(unread + i * i));
        view.end = std::min(view.end + random() % (items / 4), items);
        view.finished = view.end == items;
        const std::size_t free = most_results - results;
        output_view out{{}, std::min<std::size_t>(1 + random() % (5000 + free / 8), free), free};
        for (std::size_t p = 0; p < ports.size(); ++p)
            out.data.push_back(ports[p].data() + results * reduction.result_bytes(p));
        made = machine.step(view, out, tags);
        std::fill_n(unread, made.consumed * width, NAN);
        results += made.produced;
    }
    if (results < 2)
        throw std::logic_error("the stream is too short to show anything");
    for (std::size_t p = 0; p < ports.size(); ++p)
        ports[p].resize(results * reduction.result_bytes(p));
    if (reduction.is_tracked())
        ports.push_back(bytes_of(machine.detections()));
    return ports;
}

options summing(std::int64_t batch_bytes)
{
    options opts;
    opts.dtype = "s32";
    opts.out = "s64";
    opts.batch_bytes = batch_bytes;
    opts.max_latency = 0;
    return opts;
}

std::vector<std::int32_t> noise(std::size_t count, std::mt19937& random)
{
    std::vector<std::int32_t> samples(count);
    for (std::int32_t& x : samples)
        x = std::int32_t(random());
    return samples;
}

rig::rig(std::uint64_t window, const options& opts, executor_factory make_gpu)
    : given(find_reduction(opts.lag > 0 ? "dot_product" : "sum"), keywords_of(opts, window)),
      reduction(make_recipe(given)),
      machine(reduction, given, std::move(make_gpu),
              [this](const std::string& text) { warnings.push_back(text); })
{
    d_stream.reserve(most_samples);
    machine.start({{d_stream.data(), most_samples * 4, true, nullptr}}, 0);
}

progress rig::feed(const std::vector<std::int32_t>& samples, bool finished, std::uint64_t room,
                   const std::vector<tag_t>& tags)
{
    if (d_stream.size() + samples.size() > most_samples)
        throw std::length_error("the rig's stream is full");
    d_stream.insert(d_stream.end(), samples.begin(), samples.end());
    std::int32_t* unread = d_stream.data() + d_view.start * reduction.item_samples;
    d_view.data = {reinterpret_cast<const std::byte*>(unread)};
    d_view.end = d_stream.size() / reduction.item_samples;
    d_view.finished = finished;

    std::vector<std::int64_t> out(room * reduction.bins);
    std::vector<tag_t> out_tags;
    machine.arrive({tags});
    const progress made =
        machine.step(d_view, {{reinterpret_cast<std::byte*>(out.data())}, room}, out_tags);
    results.insert(results.end(), out.begin(), out.begin() + made.produced * reduction.bins);
    std::fill_n(unread, made.consumed * reduction.item_samples, 0x7bad);
    d_view.start += made.consumed;
    return made;
}

void rig::run(const std::vector<std::int32_t>& stream, std::mt19937& random,
              const std::vector<tag_t>& tags)
{
    const std::size_t items = stream.size() / reduction.item_samples;
    const auto at = [&](std::size_t item) {
        return stream.begin() + item * reduction.item_samples;
    };
    for (std::size_t fed = 0;;) {
        const std::size_t end = std::min(items, fed + random() % (items >> random() % 8 | 3));
        std::vector<tag_t> arriving;
        std::copy_if(tags.begin(), tags.end(), std::back_inserter(arriving),
                     [&](const tag_t& tag) { return tag.offset >= fed && tag.offset < end; });
        if (feed({at(fed), at(end)}, end == items, 1 + random() % 300, arriving).ended)
            return;
        fed = end;
    }
}

} // namespace gr::cureduce::test

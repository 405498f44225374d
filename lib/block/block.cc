// SPDX-License-Identifier: GPL-3.0-or-later

// The engine as a GNU Radio block. The scheduler cannot cope with an exception from start(),
// stop() or work, so every failure ends here as error() and WORK_DONE.

#include "call_limit.h"
#include "input_ports.h"
#include "kernels/cpu/fft.h"
#include "kernels/interruption.h"
#include "lib/backend/cuda/cuda.h"
#include "lib/catalog/catalog.h"
#include "publisher.h"
#include "stall.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer.h>
#include <gnuradio/buffer_reader.h>
#include <gnuradio/cureduce/block.h>
#include <gnuradio/fft/fft.h>
#include <gnuradio/io_signature.h>

#include <atomic>
#include <set>
#include <thread>

namespace gr::cureduce {

namespace {

// Sleeps are not interruptible, so this is how late a block may notice stop() or the stream's end.
constexpr seconds longest_sleep{0.02};
constexpr unsigned idle_timer_ms = 250;
// A full buffer may only be a busy one, until nothing has moved for this long.
constexpr seconds stall_time{1};

[[maybe_unused]] const std::mutex* const shared_with_gnuradio = kernels::cpu::fftw_planner_mutex =
    &gr::fft::planner::mutex();

io_signature::sptr input_ports_of(const recipe& reduction)
{
    std::vector<int> sizes;
    for (sample_type type : reduction.input_types)
        sizes.push_back(int(size_of(type) * reduction.item_samples));
    return io_signature::makev(int(sizes.size()), int(sizes.size()), sizes);
}

io_signature::sptr output_ports_of(const recipe& reduction)
{
    std::vector<int> sizes;
    for (std::size_t port = 0; port < reduction.outputs.size(); ++port)
        sizes.push_back(int(reduction.result_bytes(port)));
    return io_signature::makev(0, int(sizes.size()), sizes);
}

/// What buttons, strobes and other blocks' commands send; not data, and not "false".
bool asks_for_reset(const pmt::pmt_t& message)
{
    return message == pmt::PMT_T || pmt::is_null(message) || pmt::is_number(message) ||
           pmt::is_uint64(message) || pmt::is_symbol(message) || pmt::is_pair(message) ||
           pmt::is_dict(message);
}

/// The scheduler stops a block by interrupting its thread. Boost's own exception would leave the
/// buffers marked as in use, so work returns first, and the scheduler then finds the request.
void end_work_if_stopped()
{
    if (boost::this_thread::interruption_requested())
        throw stop_requested();
}

class block_impl : public block
{
public:
    block_impl(const recipe& reduction, const arguments& given)
        : gr::block(reduction.name, input_ports_of(reduction), output_ports_of(reduction)),
          d_recipe(reduction),
          d_engine(d_recipe, given, choose_gpu(given),
                   [this](const std::string& text) { d_logger->warn("{:s}", text); }),
          d_publisher(*this, d_engine, d_recipe)
    {
        set_tag_propagation_policy(TPP_DONT);
        for (std::size_t port = 0; port < d_recipe.outputs.size(); ++port)
            set_min_output_buffer(int(port), long(d_engine.settings().output_items));

        const pmt::pmt_t reset_port = pmt::intern("reset");
        message_port_register_in(reset_port);
        set_msg_handler(reset_port, [this](const pmt::pmt_t& message) {
            if (asks_for_reset(message))
                reset();
            else
                d_logger->warn("ignored a message on the reset port, which takes true, nil, a "
                               "number, a symbol, a pair or a dict");
        });
    }

    std::string backend() const override { return d_engine.shared().backend(); }
    statistics stats() const override { return d_engine.shared().stats(); }
    std::string error() const override { return d_engine.shared().error(); }
    const std::vector<port_info>& ports() const override { return d_recipe.outputs; }
    std::uint64_t window() const override
    {
        return d_recipe.fixed_window.value_or(d_engine.shared().window());
    }

    result last(int port) const override
    {
        require_range("port", port, 0, std::int64_t(d_recipe.outputs.size()) - 1);
        return newest_of(port);
    }

    result last(const std::string& port) const override
    {
        name_list names;
        for (const port_info& each : d_recipe.ports)
            names.push_back(each.name);
        return newest_of(require_choice("port", port, names));
    }

    double noise_bandwidth() const override
    {
        if (!d_recipe.noise_bandwidth)
            throw std::invalid_argument(d_recipe.name + " has no FFT, and so no noise_bandwidth");
        return *d_recipe.noise_bandwidth;
    }

    void reset() override
    {
        request([&](std::uint64_t item) { d_engine.shared().request_reset(item); });
    }

    void set_window(std::uint64_t window) override
    {
        if (d_recipe.fixed_window)
            refuse("window", window, d_recipe.name + " cannot change it while running");
        request([&](std::uint64_t item) { d_engine.shared().request_window(item, window); });
    }

    void set_taps(const tap_list& taps) override { set("taps", list_of(taps)); }

    void set_limits(std::optional<double> low, std::optional<double> high) override
    {
        if (!d_recipe.with_limits)
            throw std::invalid_argument(d_recipe.name + " has no limits that can change");
        const auto next = std::make_shared<const std::any>(d_recipe.with_limits(low, high));
        request([&](std::uint64_t item) {
            d_engine.shared().request_change(item,
                                             [&](window_setup& setup) { setup.parameters = next; });
        });
    }

    void set(const std::string& option, const option_value& value) override
    {
        const auto setter = d_recipe.setters.find(option);
        const bool has_setter = setter != d_recipe.setters.end();
        if (option != "window" && option != "sample_rate" && !has_setter)
            refuse("option", option,
                   "this block was not made with one of that name that can change");
        const option_value typed = as_kind_of(*find_option(option), value);
        if (option == "window")
            return set_window(std::get<std::int64_t>(typed));
        check_range(*find_option(option), typed);
        const setup_change change = has_setter ? setter->second(typed) : nullptr;
        request([&](std::uint64_t item) {
            if (change)
                d_engine.shared().request_change(item, change);
            if (option == "sample_rate")
                d_engine.shared().request_rate({item, std::get<double>(typed)});
        });
    }

    void warn_of_fixed(const std::string& option) override
    {
        const option_info* row = find_reduction(d_recipe.name).find(option);
        const std::lock_guard<std::mutex> guard(d_inputs_mutex);
        if (d_told_fixed.insert(option).second)
            d_logger->warn("{:s} does not follow its variable; start the flowgraph again to "
                           "change it",
                           row ? row->label : option);
    }

    /// The last call before GNU Radio sizes the buffers.
    bool check_topology(int, int outputs) override
    {
        if (d_recipe.map_port && *d_recipe.map_port < std::size_t(outputs))
            stream_settings::check_map(d_recipe);

        // The writers may have gone on after stop(), and unlock() is about to discard that too.
        if (const auto counted = std::exchange(d_counted_items, std::nullopt))
            drop_unread_from(*counted);

        // A decimator's upstream block gets a buffer of twice the decimation.
        const stream_settings& settings = d_engine.settings();
        set_relative_rate(1, outputs > 0
                                 ? settings.half_ring_items(d_recipe, d_engine.shared().window())
                                 : settings.call_items);
        // GNU Radio records a buffer's size as its port's maximum, and on a second start that
        // hides the minimum asked for above.
        for (int port = 0; detail() && port < detail()->noutputs(); ++port)
            if (max_output_buffer(port) == detail()->output(port)->bufsize() &&
                max_output_buffer(port) >= min_output_buffer(port))
                set_max_output_buffer(port, -1);
        return true;
    }

    bool start() override
    {
        // The buffers exist now. With no output connected, the scheduler would take the low rate
        // at its word and never call.
        set_relative_rate(1, 1);
        d_ended = d_told_of_stall = false;
        d_last_work = stream_clock::now();
        d_engine.shared().report_error("");
        guarded([&] {
            const std::lock_guard<std::mutex> guard(d_inputs_mutex);
            limit_upstream_calls(*this, d_engine.settings().call_items, d_engine.window_items(),
                                 *d_logger);
            d_inputs.emplace(*this);
            std::vector<ring> outputs;
            for (int port = 0; port < detail()->noutputs(); ++port)
                outputs.push_back(ring_of(detail()->output(port)));
            d_engine.start(d_inputs->rings(), d_inputs->first_item(), outputs);
        });
        return true;
    }

    bool stop() override
    {
        guarded([&] { d_publisher.update(true); });
        guarded([&] { d_engine.stop(); });
        const std::lock_guard<std::mutex> guard(d_inputs_mutex);
        if (d_inputs)
            d_counted_items = drop_unread_from(d_inputs->first_item());
        d_inputs.reset();
        return true;
    }

    void forecast(int, gr_vector_int& required) override
    {
        const std::optional<seconds> message = d_publisher.time_to_next();
        const bool has_work =
            d_ended || d_engine.busy() || message == seconds(0) || d_inputs->exhausted();
        std::fill(required.begin(), required.end(), has_work ? 0 : d_inputs->needed());
        set_blkd_input_timer_value(message ? unsigned(std::ceil(message->count() * 1e3))
                                           : idle_timer_ms);
        if (!has_work)
            guarded([&] { look_for_stall(); });
    }

    int general_work(int room, gr_vector_int&, gr_vector_const_void_star& in,
                     gr_vector_void_star& out) override
    {
        int produced = 0;
        if (!d_ended && !downstream_is_done())
            guarded([&] { produced = work(room, in, out); });
        else
            d_ended = true;
        if (!d_ended || produced > 0)
            return produced;
        guarded([&] { d_publisher.update(true); });
        return WORK_DONE;
    }

private:
    result newest_of(std::size_t port) const
    {
        const bool is_first_reading = port == d_recipe.map_port && !d_engine.shared().read_map();
        const bool has_results = is_first_reading && stats().windows > 0;
        result newest = d_engine.shared().last(int(port));
        if (has_results && newest.bytes.empty())
            d_logger->warn("nothing read the map, so it stayed on the GPU, and last() gives NaN "
                           "until the next result; ask before starting, or connect the port");
        return newest;
    }

    executor_factory choose_gpu(const arguments& given)
    {
        if (given.text("backend") == "cpu")
            return nullptr;
        const bool always_stage = given.text("transfer") == "staged";
        if (given.text("backend") == "cuda")
            return gpu_for(given, always_stage);
        const auto device = int(given.integer("device"));
        const backend_choice choice = auto_backend(device);
        if (choice.backend == "cuda")
            return cuda::executors(device, always_stage);
        static std::atomic_flag told = ATOMIC_FLAG_INIT;
        if (!told.test_and_set())
            d_logger->info("using the CPU backend: {:s}", choice.reason);
        return nullptr;
    }

    /// Counts what has arrived from an item on, and gives the first item that has not.
    std::uint64_t drop_unread_from(std::uint64_t item)
    {
        const std::uint64_t end = detail() ? std::max(arrived_at(*detail()), item) : item;
        d_engine.drop_unread(end - item);
        return end;
    }

    std::uint64_t free_output_items() const
    {
        std::uint64_t least = kernels::never;
        for (int port = 0; port < detail()->noutputs(); ++port) {
            const buffer_sptr buffer = detail()->output(port);
            if (buffer->get_mapping_type() != buffer_mapping_type::double_mapped)
                return 0;
            const gr::thread::scoped_lock guard(*buffer->mutex());
            least = std::min<std::uint64_t>(least, buffer->space_available());
        }
        return least;
    }

    void look_for_stall()
    {
        if (d_told_of_stall || !d_engine.window_is_open() ||
            stream_clock::now() - d_last_work < stall_time)
            return;
        const std::string cure = diagnose_stall(*this, d_engine.window_items());
        d_told_of_stall = !cure.empty();
        if (d_told_of_stall)
            d_logger->warn("{:s}", cure);
    }

    template <class Action>
    void request(Action action)
    {
        const std::lock_guard<std::mutex> guard(d_inputs_mutex);
        action(d_inputs ? d_inputs->arrived() : 0);
        if (d_inputs)
            d_inputs->wake();
    }

    template <class Action>
    void guarded(Action action)
    {
        try {
            action();
        } catch (const process_exiting&) {
            d_ended = true;
        } catch (const std::exception& failure) {
            d_ended = true;
            d_engine.shared().report_error(failure.what());
            d_logger->error("stopped: {:s}", failure.what());
        }
    }

    /// The scheduler notices only once an output is full, which long windows take hours to do. But
    /// ending also ends the other readers of each buffer, so with any of those it goes on for as
    /// long as a stock block would.
    bool downstream_is_done() const
    {
        bool is_unread = detail()->noutputs() > 0;
        for (int port = 0; port < detail()->noutputs(); ++port) {
            const buffer_sptr buffer = detail()->output(port);
            const gr::thread::scoped_lock guard(*buffer->mutex());
            if (buffer->done() && room_once_done(*buffer) == 0)
                return true;
            is_unread = is_unread && buffer->done() && real_readers(*buffer).size() == 1;
        }
        if (!is_unread)
            return false;
        for (int port = 0; port < detail()->ninputs(); ++port)
            for (const buffer_reader* reader : real_readers(*detail()->input(port)->buffer()))
                if (reader->link().get() != this)
                    return false;
        return true;
    }

    int work(int room, const gr_vector_const_void_star& in, const gr_vector_void_star& out)
    {
        const input_view& view = d_inputs->view(in);
        d_engine.arrive(d_inputs->new_tags());
        d_outputs.room = room;
        d_outputs.free = d_engine.settings().has_bulky_results ? free_output_items() : 0;
        d_outputs.data.resize(out.size());
        for (std::size_t port = 0; port < out.size(); ++port)
            d_outputs.data[port] = static_cast<std::byte*>(out[port]);

        d_tags.clear();
        d_publisher.look_for_listeners();
        const kernels::interruptible stoppable(d_stop_check);
        progress made = d_engine.step(view, d_outputs, d_tags);
        for (unsigned port = 0; port < out.size(); ++port)
            for (const tag_t& tag : d_tags)
                add_item_tag(port, nitems_written(port) + tag.offset, tag.key, tag.value,
                             tag.srcid);

        d_ended = made.ended;
        d_last_work = stream_clock::now();
        d_publisher.update(d_ended);
        const std::optional<seconds> message = d_publisher.time_to_next();
        const bool was_empty = view.start == view.end;
        d_inputs->consume(made.consumed, d_engine.busy() || d_engine.window_is_open() || message);

        if (was_empty && d_inputs->must_poll() && !d_engine.busy() && !d_ended)
            made.sleep = std::max(seconds(d_engine.settings().max_latency / 2), seconds(1e-3));
        std::this_thread::sleep_for(
            std::min({made.sleep, message.value_or(longest_sleep), longest_sleep}));
        return out.empty() ? 0 : int(made.produced);
    }

    const std::function<void()> d_stop_check = end_work_if_stopped;
    const recipe d_recipe;
    engine d_engine;
    publisher d_publisher;
    std::mutex d_inputs_mutex; ///< other threads see the inputs only between start() and stop()
    std::optional<input_ports> d_inputs;
    std::optional<std::uint64_t> d_counted_items; ///< of the last run's stream, once it has stopped
    output_view d_outputs;
    std::vector<tag_t> d_tags;
    bool d_ended = false;
    stream_clock::time_point d_last_work;
    bool d_told_of_stall = false;
    std::set<std::string> d_told_fixed;
};

} // namespace

bool block::attempt(const std::function<void()>& change)
{
    try {
        change();
        return true;
    } catch (const std::exception& refusal) {
        d_logger->warn("kept the old value, since {:s}", refusal.what());
        return false;
    }
}

block::sptr block::make(const std::string& reduction, std::uint64_t window, const options& opts,
                        std::uint64_t fft_size)
{
    keywords given = keywords_of(opts, window);
    given["fft_size"] = std::int64_t(fft_size);
    return make(reduction, given);
}

block::sptr block::make(const std::string& reduction, const keywords& given)
{
    const arguments checked(find_reduction(reduction), given);
    const recipe made = make_recipe(checked);
    stream_settings::check(made, checked);
    return gnuradio::make_block_sptr<block_impl>(made, checked);
}

} // namespace gr::cureduce

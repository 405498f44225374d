// SPDX-License-Identifier: GPL-3.0-or-later

#include "filter_bank.h"

#include "kernels/correlate.h"
#include "kernels/interruption.h"
#include "lib/backend/cpu/cpu.h"
#include "slider.h"

#include <utility>

namespace gr::cureduce {

namespace {

namespace steps = kernels::correlate;
using kernels::divide_up;
using kernels::fc32;

std::size_t spectra_bytes(const filter_bank& bank)
{
    return sizeof(fc32) * bank.templates * bank.frame_size();
}

/// How much of the bank is worked on at once, which bounds its memory.
struct portion {
    std::uint32_t templates;
    std::uint32_t offsets;
    std::uint32_t frames;

    std::uint64_t rows() const { return std::uint64_t(templates) * offsets * frames; }

    portion within(std::uint64_t most_rows) const
    {
        const auto take = [&](std::uint32_t wanted) {
            const auto taken = std::uint32_t(std::clamp<std::uint64_t>(most_rows, 1, wanted));
            most_rows /= taken;
            return taken;
        };
        return {take(templates), take(offsets), take(frames)};
    }
};

/// Frames, and the position at which the first starts.
struct span {
    std::uint64_t start;
    steps::frames frames;

    std::uint64_t from() const { return start + frames.from; }
    std::uint64_t to() const { return start + frames.to; }
};

class correlator : public sweeper
{
public:
    correlator(filter_bank bank, const recipe& reduction, const stage_context& context)
        : d_bank(std::move(bank)), d_backend(context.backend), d_type(reduction.input_types[0]),
          d_size(d_bank.frame_size()), d_step(d_bank.frames().step),
          d_most_windows(context.sweeps.results), d_power(d_backend, *reduction.code, 1),
          d_table(d_backend.make_mirror(context.first_table->size())),
          d_frequencies(d_backend.make_mirror(d_bank.frequencies.size() * sizeof(double)))
    {
        d_backend.run(steps::probe, {d_size, &d_fused_bytes}, "cudaFuncGetAttributes");
        // Twice what stays in the cache, since smaller launches cost more than the misses do.
        const std::size_t room = 2 * d_backend.cached_bytes();
        const std::uint64_t most_rows = std::max<std::size_t>(room / sizeof(fc32) / d_size, 1);
        d_gauged_frames = std::min(most_rows, context.sweeps.rows / d_step + 2);
        d_most = {d_bank.templates, std::uint32_t(d_bank.frequencies.size()), d_gauged_frames};
        if (d_fused_bytes == 0) {
            d_most = d_most.within(most_rows);
            d_forward = d_backend.make_fft(d_size, d_most.frames * d_most.offsets);
            d_inverse = d_backend.make_fft(d_size, d_most.rows());
        }
        d_most_candidates =
            std::clamp<std::uint64_t>(room / sizeof(steps::candidate), pieces_in_frame(1),
                                      d_most.rows() * pieces_in_frame(1));

        const std::size_t positions = std::size_t(d_gauged_frames) * d_step;
        d_power.reset(d_bank.length, positions);
        d_mean_powers = allocate<double>(positions);
        d_clean = allocate<fc32>(std::size_t(d_gauged_frames) * d_size);
        d_gains = allocate<float>(d_gauged_frames);
        d_weights = allocate<float>(positions);
        d_candidates = allocate<steps::candidate>(d_most_candidates);
        d_matches = allocate<steps::match>(d_most_windows * d_bank.templates);
        d_open = allocate<steps::match>(d_bank.templates);
        if (context.checkpoint)
            d_backend.copy(d_open, context.checkpoint, d_bank.checkpoint_bytes());
        d_offsets = reinterpret_cast<const double*>(d_frequencies->load(d_bank.frequencies.data()));
        load(context.first_table);
    }

    void run(const pass& whole) override
    {
        const sweep& rows = *whole.rows;
        if (whole.table != d_loaded)
            load(whole.table);
        if (std::exchange(d_run, rows.run) != rows.run)
            d_power.reset(d_bank.length, std::uint64_t(d_gauged_frames) * d_step);
        const std::uint64_t window = rows.grid.length;
        if (rows.is_tail)
            find_matches(whole, rows.from, rows.to);
        for (std::uint64_t from = rows.from, to = 0; from < rows.to; from = to) {
            to = std::min(rows.to, (from / window + d_most_windows) * window);
            find_matches(whole, from, to);
        }
        if (whole.checkpoint)
            d_backend.copy(whole.checkpoint, d_open, d_bank.checkpoint_bytes());
    }

private:
    template <class T>
    T* allocate(std::size_t count)
    {
        return reinterpret_cast<T*>(
            d_memory.emplace_back(d_backend.allocate(count * sizeof(T))).get());
    }

    void load(const constants& table)
    {
        d_spectra = d_table->load(table->data());
        d_loaded = table;
    }

    std::uint64_t pieces_in_frame(std::uint64_t window) const
    {
        return d_size / steps::strip_points + d_step / window + 2;
    }

    const std::byte* sample_at(const pass& whole, std::uint64_t row) const
    {
        return whole.inputs[0] +
               std::int64_t(row - whole.rows->from) * std::int64_t(size_of(d_type));
    }

    /// For positions that lie in at most d_most_windows windows.
    void find_matches(const pass& whole, std::uint64_t from, std::uint64_t to)
    {
        const sweep& rows = *whole.rows;
        const std::uint64_t window = rows.grid.length, first = from / window;
        steps::settle_job ending{};
        ending.matches = d_matches;
        ending.templates = d_bank.templates;
        ending.windows = divide_up(to, window) - first;
        ending.open = d_open;
        ending.goes_on = from % window != 0 || (rows.cumulative && rows.earlier + from > 0);
        ending.results = to / window - first + rows.is_tail;
        ending.cumulative = rows.cumulative;
        ending.normalize = d_bank.normalize;
        ending.origin_step = rows.cumulative ? 0 : window;
        ending.origin = first * ending.origin_step;
        ending.frequencies = d_offsets;
        ending.to = whole.job.to;
        ending.first_value = (first - rows.from / window) * d_bank.templates;
        d_backend.run(steps::begin, ending);

        const portion each = d_most.within(d_most_candidates / pieces_in_frame(window));
        for_each_span(from, to, d_gauged_frames, window, [&](const span& gauged) {
            gauge(whole, gauged.frames, gauged.start);
            for_each_span(gauged.from(), gauged.to(), each.frames, window, [&](const span& part) {
                search(part.frames, (part.start - gauged.start) / d_step, each,
                       d_matches + (part.from() / window - first) * d_bank.templates,
                       rows.earlier + part.start);
            });
        });
        d_backend.run(steps::settle, ending);
    }

    template <class Visit>
    void for_each_span(std::uint64_t from, std::uint64_t to, std::uint64_t most_frames,
                       std::uint64_t window, Visit visit) const
    {
        for (std::uint64_t end = 0; from < to; from = end) {
            const std::uint64_t start = from / d_step * d_step;
            end = std::min(to, start + most_frames * d_step);
            const auto relative = [&](std::uint64_t row) {
                return std::uint32_t(std::min(row, end) - start);
            };
            visit(
                span{start,
                     {d_size, d_step / (d_size / steps::strip_points),
                      std::uint32_t(divide_up(end - start, d_step)), relative(from), relative(end),
                      relative((from / window + 1) * window), relative(start + window)}});
        }
    }

    void gauge(const pass& whole, const steps::frames& frames, std::uint64_t start)
    {
        kernels::slide_job powers;
        powers.a = sample_at(whole, start + frames.from);
        powers.to.port[0] = d_mean_powers;
        powers.to.from[0] = 0;
        powers.to.number = sample_type::f64;
        powers.first = std::int64_t(start + frames.from);
        powers.count = frames.to - frames.from;
        powers.window = d_bank.length;
        d_power.run(powers);

        const auto known = std::uint32_t(
            std::min(whole.rows->known - start, std::uint64_t(frames.count) * d_size));
        d_backend.run(steps::gauge, {frames, sample_at(whole, start), d_type, known, d_bank.length,
                                     d_bank.normalize, d_mean_powers, d_clean, d_gains, d_weights});
    }

    /// \param skipped frames that were gauged before these
    void search(const steps::frames& frames, std::size_t skipped, const portion& each,
                steps::match* matches, std::uint64_t origin)
    {
        steps::row_job work{};
        work.span = frames;
        work.frequencies = d_offsets;
        work.spectra = reinterpret_cast<const fc32*>(d_spectra);
        if (!d_bank.normalize)
            work.energies = reinterpret_cast<const double*>(d_spectra + spectra_bytes(d_bank));
        work.clean = d_clean + skipped * d_size;
        work.gains = d_gains + skipped;
        work.weights = d_weights + skipped * d_step;
        work.candidates = d_candidates;
        work.matches = matches;
        work.all_templates = d_bank.templates;
        work.fused_bytes = d_fused_bytes;
        work.origin = origin;

        const auto offsets = std::uint32_t(d_bank.frequencies.size());
        for (; work.first_offset < offsets; work.first_offset += each.offsets) {
            work.offsets = std::min(each.offsets, offsets - work.first_offset);
            const fc32* mixed =
                d_forward ? transform(*d_forward, steps::mix, work, frames.count * work.offsets)
                          : nullptr;
            for (work.first_template = 0; work.first_template < d_bank.templates;
                 work.first_template += each.templates) {
                kernels::interruptible::check();
                work.templates = std::min(each.templates, d_bank.templates - work.first_template);
                if (mixed) {
                    work.in = mixed;
                    work.count = frames.count * work.offsets * work.templates;
                    work.in = transform(*d_inverse, steps::multiply, work, work.count);
                    d_backend.run(steps::scan, work);
                } else {
                    d_backend.run<steps::bank_job>(steps::fuse, work);
                }
                d_backend.run<steps::bank_job>(steps::gather, work);
            }
        }
    }

    const fc32* transform(fft& plan, const kernels::kernel<steps::row_job>& fill,
                          steps::row_job work, std::uint32_t rows)
    {
        return plan.transform(rows, [&](std::uint32_t first, std::uint32_t count, fc32* to) {
            work.first = first, work.count = count, work.out = to;
            d_backend.run(fill, work);
        });
    }

    const filter_bank d_bank;
    queue& d_backend;
    const sample_type d_type;
    const std::uint32_t d_size;
    const std::uint32_t d_step;
    const std::uint64_t d_most_windows;
    std::uint32_t d_fused_bytes = 0;
    std::uint32_t d_gauged_frames = 0;
    portion d_most{};
    std::uint64_t d_most_candidates = 0;

    slider d_power;
    std::uint64_t d_run = kernels::never;
    std::unique_ptr<fft> d_forward; ///< both are null where the steps are fused
    std::unique_ptr<fft> d_inverse;
    const std::unique_ptr<mirror> d_table;
    const std::unique_ptr<mirror> d_frequencies;
    constants d_loaded;
    const std::byte* d_spectra = nullptr;
    const double* d_offsets = nullptr;

    std::vector<backend_memory> d_memory;
    double* d_mean_powers = nullptr;
    fc32* d_clean = nullptr;
    float* d_gains = nullptr;
    float* d_weights = nullptr;
    steps::candidate* d_candidates = nullptr;
    steps::match* d_matches = nullptr;
    steps::match* d_open = nullptr;
};

} // namespace

std::uint32_t filter_bank::frame_size() const
{
    // The first two are the sizes that fit a GPU's shared memory.
    return length <= 1024   ? 4096
           : length <= 4096 ? 8192
                            : 2 * kernels::floor_power_of_two(3 * length - 1);
}

framing filter_bank::frames() const
{
    const std::uint32_t strips = frame_size() / steps::strip_points;
    return {(frame_size() - length + 1) / strips * strips, length - 1};
}

std::size_t filter_bank::checkpoint_bytes() const { return templates * sizeof(steps::match); }

constants filter_bank::table_of(const tap_list& values) const
{
    const std::uint32_t size = frame_size();
    auto table = std::make_shared<host_buffer>(spectra_bytes(*this) + templates * sizeof(double));
    auto* spectra = reinterpret_cast<fc32*>(table->data());
    auto* energies = reinterpret_cast<double*>(table->data() + spectra_bytes(*this));
    const std::unique_ptr<fft> plan = cpu::make_queue()->make_fft(size, 1);
    for (std::size_t which = 0; which < templates; ++which) {
        const std::complex<double>* row = values.data() + which * length;
        long double energy = 0; // the square of any double fits
        for (std::uint32_t m = 0; m < length; ++m)
            energy += std::norm(std::complex<long double>(row[m]));
        energies[which] = double(energy / full_scale / full_scale);
        const long double scale = 1 / (std::sqrt(energy) * size);
        const auto fill = [&](std::uint32_t, std::uint32_t, fc32* to) {
            for (std::uint32_t m = 0; m < length; ++m)
                to[m] = {{float(row[m].real() * scale), float(row[m].imag() * scale)}};
            std::fill(to + length, to + size, fc32{});
        };
        std::copy_n(plan->transform(1, fill), size, spectra + which * size);
    }
    return table;
}

std::unique_ptr<sweeper> filter_bank::operator()(const recipe& reduction,
                                                 const stage_context& context) const
{
    return std::make_unique<correlator>(*this, reduction, context);
}

} // namespace gr::cureduce

// SPDX-License-Identifier: GPL-3.0-or-later

#include "search.h"

#include "kernels/cpu/fft.h"
#include "kernels/dwells.h"
#include "kernels/interruption.h"
#include "slider.h"

#include <utility>

namespace gr::cureduce {

namespace {

namespace steps = kernels::correlate;
using kernels::divide_up;
using kernels::fc32;

// A search with dwells keeps all their sums for a portion of the bank, or only their spectra if it
// is fused. The more templates that has, the more share a frame's first FFT.
constexpr std::size_t least_dwell_bytes = 64 << 20;

std::size_t spectra_bytes(const template_bank& bank)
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

class correlator
{
public:
    correlator(template_bank bank, const stage_context& context)
        : d_bank(std::move(bank)), d_backend(context.backend), d_type(d_bank.type),
          d_size(d_bank.frame_size()), d_step(d_bank.frame_step()),
          d_power(d_backend, kernels::operator_for("power", d_type), 1), d_table(context)
    {
        d_backend.load(kernels::operator_for("power", d_type));
        if (d_backend.on_gpu())
            d_backend.run(steps::probe, {d_size, &d_fused_bytes});
        else
            d_on_cpu.emplace(d_size);
        if (d_bank.dwells > 1 && d_backend.on_gpu())
            d_backend.run(steps::probe_dwells, {d_size, &d_fused_bytes});
        if (d_bank.dwells > 1 && d_bank.window > d_step)
            d_fused_bytes = 0;
        // A GPU takes twice what stays in its cache, since smaller launches cost more than misses.
        const std::size_t room = d_on_cpu ? context.piece_bytes : 2 * d_backend.cached_bytes();
        const std::uint64_t most_rows = std::max<std::size_t>(room / sizeof(fc32) / d_size, 1);
        const auto offsets = std::uint32_t(d_bank.frequencies.size());
        const bool is_fused = d_on_cpu || d_fused_bytes > 0;
        if (d_bank.dwells > 1) {
            make_room_for_dwells(std::max(2 * context.piece_bytes, least_dwell_bytes));
        } else {
            d_loaded_frames = std::min(most_rows, context.most_rows / d_step + 2);
            d_most = {d_bank.templates, offsets, d_loaded_frames};
            d_most = is_fused ? d_most : d_most.within(most_rows);
            d_most_candidates =
                std::clamp<std::uint64_t>(room / sizeof(steps::candidate), pieces_in_frame(1),
                                          d_most.rows() * pieces_in_frame(1));
            d_candidates = {d_backend, d_most_candidates};
        }
        if (!is_fused || fuses_dwells())
            d_forward = d_backend.make_fft(d_size, d_most.frames * d_most.offsets);
        if (!is_fused)
            d_inverse = d_backend.make_fft(d_size, d_most.rows());

        const std::size_t positions = std::size_t(d_loaded_frames) * d_step;
        d_power.reset(d_bank.length, positions);
        d_mean_powers = {d_backend, positions};
        d_clean = {d_backend, std::size_t(d_loaded_frames) * d_size};
        d_gains = {d_backend, d_loaded_frames};
        d_weights = {d_backend, positions};
        d_offsets = static_cast<const double*>(d_backend.upload(
            d_bank.frequencies.data(), d_bank.frequencies.size() * sizeof(double), d_offsets_copy));
        d_parameters = kernels::match_parameters{d_offsets, d_bank.normalize};
    }

    void run(pass& whole)
    {
        const row_span& rows = whole.rows;
        const std::uint64_t window = rows.grid.length;
        whole.job.parameters = &d_parameters;
        if (d_bank.dwells > 1) {
            for (std::uint64_t from = rows.from; from < rows.to; from += window)
                dwell(whole, from, std::min(window, rows.to - from));
            return;
        }
        if (std::exchange(d_run, rows.run) != rows.run)
            d_power.reset(d_bank.length, std::uint64_t(d_loaded_frames) * d_step);
        const portion each = d_most.within(d_most_candidates / pieces_in_frame(window));
        for_each_span(rows.from, rows.to, d_loaded_frames, window, [&](const span& loaded) {
            load_frames(whole, loaded.frames, loaded.start);
            for_each_span(loaded.from(), loaded.to(), each.frames, window, [&](const span& part) {
                search(whole, part, (part.start - loaded.start) / d_step, each);
            });
        });
    }

private:
    bool fuses_dwells() const { return d_bank.dwells > 1 && d_fused_bytes > 0; }

    void make_room_for_dwells(std::size_t bytes)
    {
        d_backend.load_teams<steps::dwell_job, steps::best_dwell_job>();
        if (fuses_dwells())
            d_step -= d_step % d_bank.window;
        const auto offsets = std::uint32_t(d_bank.frequencies.size());
        d_loaded_frames = divide_up(d_bank.frames().step, d_step);
        const std::uint64_t most_rows = bytes / sizeof(fc32) / d_size / d_loaded_frames;
        d_most = portion{fuses_dwells() ? 1 : d_bank.templates, offsets, 1}.within(most_rows);
        if (fuses_dwells()) // all templates read the same spectra
            d_most.templates = d_bank.templates;
        d_most.frames = d_loaded_frames;
        if (d_on_cpu)
            d_values = {d_backend, d_most.rows() * d_size};
        d_found = {d_backend, std::size_t(found_for(d_bank.window)) * d_bank.templates};
    }

    /// How many matches each template has before its best is chosen.
    std::uint32_t found_for(std::uint32_t window) const
    {
        const std::uint64_t strips = fuses_dwells() ? 1 : divide_up(window, steps::strip_points);
        return std::uint32_t(strips * d_bank.frequencies.size());
    }

    std::uint64_t pieces_in_frame(std::uint64_t window) const
    {
        return d_size / steps::strip_points + d_step / window + 2;
    }

    const std::byte* sample_at(const pass& whole, std::uint64_t row) const
    {
        return whole.inputs[0] +
               std::int64_t(row - whole.rows.from) * std::int64_t(size_of(d_type));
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
            visit(span{start,
                       {d_size, d_step, std::uint32_t(divide_up(end - start, d_step)),
                        relative(from), relative(end), relative((from / window + 1) * window),
                        relative(start + window)}});
        }
    }

    void load_frames(const pass& whole, const steps::frames& frames, std::uint64_t start)
    {
        kernels::slide_job powers;
        powers.a = sample_at(whole, start + frames.from);
        powers.to.port[0] = d_mean_powers.get();
        powers.to.from[0] = 0;
        powers.to.number = sample_type::f64;
        powers.first = std::int64_t(start + frames.from);
        powers.count = frames.to - frames.from;
        powers.window = d_bank.length;
        d_power.run(powers);

        const auto known =
            std::uint32_t(std::min(whole.rows.known - start, std::uint64_t(frames.count) * d_size));
        d_backend.run(steps::load, {frames, sample_at(whole, start), d_type, known, d_bank.length,
                                    d_bank.normalize, d_mean_powers.get(), d_clean.get(),
                                    d_gains.get(), d_weights.get()});
    }

    /// \param skipped frames that were loaded before these
    steps::row_job job_for(const pass& whole, const steps::frames& frames, std::size_t skipped)
    {
        const std::byte* table = d_table.address_of(whole.table);
        steps::row_job work{};
        work.span = frames;
        work.frequencies = d_offsets;
        work.spectra = reinterpret_cast<const fc32*>(table);
        if (!d_bank.normalize)
            work.energies = reinterpret_cast<const double*>(table + spectra_bytes(d_bank));
        work.clean = d_clean.get() + skipped * d_size;
        work.gains = d_gains.get() + skipped;
        work.weights = d_weights.get() + skipped * d_step;
        work.candidates = d_candidates.get();
        work.values = d_values.get();
        work.fused_bytes = d_fused_bytes;
        work.transform = d_on_cpu ? &*d_on_cpu : nullptr;
        return work;
    }

    kernels::match* matches_of(const pass& whole, std::uint64_t row) const
    {
        const std::uint64_t window = whole.rows.grid.length;
        return static_cast<kernels::match*>(whole.job.states) +
               (row / window - whole.rows.from / window) * d_bank.templates;
    }

    void search(const pass& whole, const span& part, std::size_t skipped, const portion& each)
    {
        const std::uint64_t window = whole.rows.grid.length;
        steps::row_job work = job_for(whole, part.frames, skipped);
        work.matches = matches_of(whole, part.from());
        work.goes_on = part.from() > whole.rows.from && part.from() % window > 0;
        work.all_templates = d_bank.templates;
        work.origin_step = d_bank.cumulative ? 0 : window;
        work.origin = whole.rows.earlier + part.start - part.from() / window * work.origin_step;
        for_each_portion(work, each, [&](const steps::row_job& filtered) {
            if (d_inverse)
                d_backend.run(steps::scan, filtered);
            d_backend.run<steps::gather_job>(steps::gather, filtered);
        });
    }

    /// One result's frames count from its own start. A tail has the dwells that are whole, or else
    /// what there is of the first.
    void dwell(const pass& whole, std::uint64_t from, std::uint32_t rows)
    {
        const std::uint32_t window = std::min(d_bank.window, rows), dwells = rows / window;
        pass own = whole;
        own.inputs[0] = sample_at(whole, from);
        own.rows.from = 0;
        own.rows.known = window * dwells + d_bank.length - 1;
        d_power.reset(d_bank.length, std::uint64_t(d_loaded_frames) * d_step);
        const std::uint64_t origin = d_bank.cumulative ? whole.rows.earlier + from : 0;
        const auto add_up = [&](const steps::row_job& done) {
            const steps::dwell_job work{done,
                                        d_on_cpu ? done.values : done.in,
                                        window,
                                        dwells,
                                        d_bank.templates,
                                        origin,
                                        d_found.get()};
            fuses_dwells() ? d_backend.run(steps::fuse_dwells, work) : d_backend.run(work);
        };
        for_each_span(0, std::uint64_t(window) * dwells, d_loaded_frames, rows,
                      [&](const span& all) {
                          load_frames(own, all.frames, 0);
                          for_each_portion(job_for(own, all.frames, 0), d_most, add_up);
                      });
        d_backend.run(steps::best_dwell_job{d_found.get(), found_for(window), d_bank.templates,
                                            d_weights.get(), origin, matches_of(whole, from)});
    }

    /// Filters the frames with each portion of the bank, and then calls `finish`.
    template <class Finish>
    void for_each_portion(steps::row_job work, const portion& each, Finish finish)
    {
        const auto offsets = std::uint32_t(d_bank.frequencies.size());
        for (; work.first_offset < offsets; work.first_offset += each.offsets) {
            work.offsets = std::min(each.offsets, offsets - work.first_offset);
            const std::uint32_t rows = work.span.count * work.offsets;
            const fc32* mixed = d_forward ? transform(*d_forward, steps::mix, work, rows) : nullptr;
            for (work.first_template = 0; work.first_template < d_bank.templates;
                 work.first_template += each.templates) {
                kernels::interruptible::check();
                work.templates = std::min(each.templates, d_bank.templates - work.first_template);
                work.in = mixed;
                if (d_inverse) {
                    work.count = rows * work.templates;
                    work.in = transform(*d_inverse, steps::multiply, work, work.count);
                } else if (!d_forward) {
                    d_backend.run<steps::bank_job>(steps::fuse, work);
                }
                finish(work);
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

    const template_bank d_bank;
    queue& d_backend;
    const sample_type d_type;
    const std::uint32_t d_size;
    std::uint32_t d_step;
    std::uint32_t d_fused_bytes = 0;
    std::uint32_t d_loaded_frames = 0;
    portion d_most{};
    std::uint64_t d_most_candidates = 0;

    slider d_power; ///< the mean under a template, by which a position's score is divided
    std::uint64_t d_run = kernels::never;
    std::optional<kernels::cpu::frame_fft> d_on_cpu;
    std::unique_ptr<fft> d_forward; ///< null where the steps are fused, unless there are dwells
    std::unique_ptr<fft> d_inverse; ///< null where they are fused
    uploaded_constants d_table;
    const double* d_offsets = nullptr;
    std::any d_parameters;

    backend_memory d_offsets_copy;
    backend_array<double> d_mean_powers;
    backend_array<fc32> d_clean;
    backend_array<float> d_gains;
    backend_array<float> d_weights;
    backend_array<steps::candidate> d_candidates;
    backend_array<fc32> d_values; ///< only dwells need these two
    backend_array<kernels::match> d_found;
};

} // namespace

std::uint32_t template_bank::frame_size() const
{
    // The first two are the sizes that fit a GPU's shared memory.
    return length <= 1024   ? 4096
           : length <= 4096 ? 8192
                            : 2 * kernels::floor_power_of_two(3 * length - 1);
}

std::uint32_t template_bank::frame_step() const
{
    const std::uint32_t strips = frame_size() / steps::strip_points;
    return (frame_size() - length + 1) / strips * strips;
}

constants template_bank::table_of(const tap_list& values) const
{
    const std::uint32_t size = frame_size();
    auto table = std::make_shared<host_buffer>(spectra_bytes(*this) + templates * sizeof(double));
    auto* spectra = reinterpret_cast<fc32*>(table->data());
    auto* energies = reinterpret_cast<double*>(table->data() + spectra_bytes(*this));
    const kernels::cpu::frame_fft transform(size);
    const kernels::cpu::frame_buffer padded(size, 1);
    std::fill_n(padded[0], size, fc32{});
    for (std::size_t which = 0; which < templates; ++which) {
        const std::complex<double>* row = values.data() + which * length;
        long double energy = 0; // the square of any double fits
        for (std::uint32_t m = 0; m < length; ++m)
            energy += std::norm(std::complex<long double>(row[m]));
        energies[which] = double(energy / full_scale / full_scale);
        const long double scale = 1 / (std::sqrt(energy) * size);
        for (std::uint32_t m = 0; m < length; ++m)
            padded[0][m] = {{float(row[m].real() * scale), float(row[m].imag() * scale)}};
        transform(padded[0], spectra + which * size);
    }
    return table;
}

statistic template_bank::best_matches() const
{
    statistic made;
    made.reduce = [bank = *this](const stage_context& context) {
        return stage{
            [made = std::make_shared<correlator>(bank, context)](pass& rows) { made->run(rows); }};
    };
    made.code = &kernels::family("match").front();
    made.states = made.values = templates;
    made.frames = frames();
    made.longest_tile = {frame_step()};
    return made;
}

} // namespace gr::cureduce

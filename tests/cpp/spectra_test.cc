// SPDX-License-Identifier: GPL-3.0-or-later
// spectrum and cross_spectrum with random options, against a DFT by its definition.
#include "trial.h"

#include <numeric>

namespace gr::cureduce::test {
namespace {

using complex = std::complex<double>;

/// Random samples, weights and options, with their true results.
struct spectral_trial {
    spectral_trial(const operation& op, std::uint64_t bins, std::uint64_t frames,
                   std::int64_t input_count, random_bits& random)
        : name(op.block), type(op.dtype), size(bins), window(frames)
    {
        opts.dtype = name_of(type);
        opts.out = name_of(op.finest_out());
        opts.taps_per_bin = std::array{1, 1, 2, 3, 16}[random() % 5];
        step = std::array<std::uint64_t, 4>{size, size / 2, 1, 1 + random() % size}[random() % 4];
        opts.overlap = double(size - step) / double(size);
        opts.taper_values.emplace(size * opts.taps_per_bin);
        for (double& weight : *opts.taper_values) {
            weight = double(random() % 100) - 10;
        }
        if (random() % 2 == 0) {
            opts.scaling = "density";
            opts.sample_rate = 3e7;
        }
        if (op.takes("inputs")) {
            opts.inputs = inputs = input_count;
            opts.interleaved = random() % 2 == 0;
            opts.triangle = random() % 2 == 0;
        } else {
            opts.kurtosis = window > 1 && random() % 2 == 0;
        }
        items = (windows * window - 1) * step + size * opts.taps_per_bin;
        for (std::size_t s = 0; s < (opts.interleaved ? 1 : inputs); ++s) {
            const std::size_t count = items * (opts.interleaved ? inputs : 1);
            const samples x = generate(type, pattern::full_range, count, 1, random);
            raw.push_back({x.bytes(), size_of(type)});
            streams.emplace_back();
            for (std::size_t at = 0; at < x.units.size(); at += x.parts()) {
                streams.back().emplace_back(x.value(at), is_complex(type) ? x.value(at + 1) : 0);
            }
        }
    }

    /// One input's scaled values in a bin, for each frame of the last result.
    std::vector<complex> bin_of(std::size_t input, std::size_t bin) const
    {
        const std::vector<double>& taper = opts.taper_values.value();
        const double sum = std::accumulate(taper.begin(), taper.end(), 0.0);
        const double energy = std::inner_product(taper.begin(), taper.end(), taper.begin(), 0.0);
        const double sides = !is_complex(type) && bin > 0 ? 2 : 1;
        const double gain =
            std::sqrt(sides / (opts.scaling == "density" ? opts.sample_rate * energy : sum * sum));
        const std::size_t cycles = is_complex(type) ? bin + size - size / 2 : bin;
        const std::vector<complex>& stream = streams[opts.interleaved ? 0 : input];
        std::vector<complex> values(window);
        for (std::size_t n = 0; n < taper.size(); ++n) {
            const complex weight =
                gain * taper[n] *
                std::polar(1.0, -2 * M_PI * double(n * cycles % size) / double(size));
            for (std::size_t frame = 0; frame < values.size(); ++frame) {
                const std::size_t item = ((windows - 1) * window + frame) * step + n;
                values[frame] += weight * stream[opts.interleaved ? item * inputs + input : item];
            }
        }
        return values;
    }

    /// Each port's real values for one bin of the last result.
    std::vector<std::vector<double>> expected(std::size_t bin, double& level) const
    {
        std::vector<std::vector<complex>> x;
        for (std::size_t i = 0; i < inputs; ++i) {
            x.push_back(bin_of(i, bin));
        }
        std::vector<double> matrix;
        double greatest = 0, least = HUGE_VAL, squares = 0;
        const auto frames = double(window);
        for (std::size_t i = 0; i < inputs; ++i) {
            for (std::size_t j = 0; j < (opts.triangle ? i + 1 : inputs); ++j) {
                complex total = 0;
                for (std::size_t f = 0; f < window; ++f) {
                    const complex term = x[i][f] * std::conj(x[j][f]);
                    total += term;
                    greatest = std::max(greatest, std::abs(term));
                    least = std::min(least, std::abs(term));
                    squares += std::norm(term);
                }
                matrix.insert(matrix.end(), {total.real() / frames, total.imag() / frames});
            }
        }
        level = std::max(level, greatest);
        if (name == "cross_spectrum") {
            return {matrix};
        }
        const double spread = squares / frames / (matrix[0] * matrix[0]) - 1;
        return {{matrix[0]}, {greatest}, {least}, {(frames + 1) / (frames - 1) * spread}};
    }

    void check(const std::vector<byte_vector>& ports) const
    {
        SCOPED_TRACE(testing::Message()
                     << opts.dtype << " size=" << size << " window=" << window << " step=" << step
                     << " taps=" << opts.taps_per_bin << " inputs=" << inputs
                     << " interleaved=" << opts.interleaved);
        const std::size_t bins = is_complex(type) ? size : size / 2;
        ASSERT_EQ(ports.size(), name == "spectrum" ? 3U + opts.kurtosis : 1U);
        double level = 0;
        std::map<std::size_t, std::vector<std::vector<double>>> right;
        for (const std::size_t bin : {std::size_t{0}, bins / 3, bins / 2, bins - 1}) {
            right[bin] = expected(bin, level);
        }
        for (const auto& [bin, by_port] : right) {
            for (std::size_t p = 0; p < ports.size(); ++p) {
                const std::size_t each = by_port[p].size();
                ASSERT_EQ(ports[p].size(), windows * bins * each * sizeof(double));
                for (std::size_t k = 0; k < each; ++k) {
                    const std::size_t at = ((windows - 1) * bins + bin) * each + k;
                    ASSERT_NEAR(double(load(sample_type::f64, ports[p], at)), by_port[p][k],
                                p == 3 ? 1e-3 : 1e-5 * level)
                        << "port " << p << ", bin " << bin;
                }
            }
        }
    }

    static constexpr std::uint64_t windows = 3;
    const std::string name;
    const sample_type type;
    const std::uint64_t size;
    const std::uint64_t window;
    std::uint64_t step = 0;
    std::uint64_t items = 0;
    std::size_t inputs = 1;
    options opts;
    std::vector<std::vector<complex>> streams;
    std::vector<raw_input> raw;
};

class Spectra : public block_test
{
protected:
    void check(const operation& op, std::uint64_t size, std::uint64_t window, std::int64_t inputs)
    {
        spectral_trial data(op, size, window, inputs, d_random);
        const reducer reduction(op.block, window, data.opts, size);
        ASSERT_EQ(reduction.items_for(data.windows), data.items);
        ASSERT_EQ(reduction.windows_in(data.items), data.windows);
        ASSERT_EQ(reduction.windows_in(data.items - 1), data.windows - 1);
        data.check(execute(where(), reduction, data.raw, data.windows,
                           {{d_random() % 9, d_random() % 9}, d_random() % 9}));

        data.opts.backend = where() == backend::gpu ? "cuda" : "cpu";
        const auto in_batches_of = [&](std::int64_t bytes) {
            data.opts.batch_bytes = bytes;
            return run_as_block(op.block, window, data.opts, data.raw, size).bytes;
        };
        const std::vector<byte_vector> results = in_batches_of(4096);
        data.check(results);
        ASSERT_TRUE(in_batches_of(1 << 20) == results);
    }
};

TEST_P(Spectra, SizesAndInputCountsThatFitNoTile)
{
    for (const operation& op : operations()) {
        check(op, 16, 1 + d_random() % 3, 1);
        check(op, 17 + d_random() % 100, 2 + d_random() % 40, 2 + std::int64_t(d_random() % 6));
    }
}

TEST_P(Spectra, WindowsOfManyTiles)
{
    const std::vector<operation> all = operations();
    check(all.back(), 16, 9001, 3);
    check(all[d_random() % all.size()], 250, 301, 5);
    check(all[d_random() % all.size()], 32, 7, 67);
    check(all[d_random() % all.size()], 4096, 35, 3);
    check(all[d_random() % all.size()], 8192, 3, 2);
}

TEST_P(Spectra, SizesThatTakeOnePassAndTheirNeighbours)
{
    const std::vector<operation> all = operations();
    for (const operation& op : all) {
        check(op, 256 << d_random() % 3, 1 + d_random() % 40, 1);
    }
    for (std::uint64_t size = 128; size <= 16384; size *= 2) {
        check(all[d_random() % all.size()], size, 9, 1);
    }
}

INSTANTIATE_TEST_SUITE_P(Cpu, Spectra, on(backend::cpu, {"spectrum", "cross_spectrum"}),
                         block_name);
INSTANTIATE_TEST_SUITE_P(Gpu, Spectra, on(backend::gpu, {"spectrum", "cross_spectrum"}),
                         block_name);

} // namespace
} // namespace gr::cureduce::test

// SPDX-License-Identifier: GPL-3.0-or-later
// Two streams at every lag and Doppler row, against direct sums in double precision.
#include "as_block.h"

#include <gtest/gtest.h>

namespace gr::cureduce::test {
namespace {

using complex = std::complex<double>;
using signal = std::vector<complex>;

// The manual promises 1e-5. A fit's weights add their own rounding.
constexpr double tolerance = 2e-6, clutter_tolerance = 2e-4;

enum port : std::uint8_t { peak_port, lag_port, doppler_port, phase_port, map_port };

struct request {
    std::int64_t window;
    lag_range lags;
    std::int64_t dopplers = 0;
    std::int64_t segments = 1;
    std::optional<lag_range> clutter{};
    sample_type type = sample_type::fc32;
    bool normalize = true;
    std::int64_t windows = 2;

    std::int64_t cells() const { return (2 * dopplers + 1) * lags.count(); }
};

/// Gauss and Jordan's elimination. Each row ends with its right-hand side.
signal solved(std::vector<signal> rows)
{
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (std::size_t j = 0; j < rows.size(); ++j) {
            const complex share = j == i ? 0 : rows[j][i] / rows[i][i];
            for (std::size_t k = i; k <= rows.size(); ++k) {
                rows[j][k] -= share * rows[i][k];
            }
        }
    }
    signal weights;
    for (const signal& row : rows) {
        weights.push_back(row.back() / row[weights.size()]);
    }
    return weights;
}

/// The formula of one window.
class true_map
{
public:
    true_map(const request& given, const signal& a, signal b, std::int64_t result)
        : d_given(given), d_a(a), d_b(std::move(b)),
          d_start(std::max<std::int64_t>(-given.lags.low, 0) + result * given.window +
                  (given.clutter ? std::max<std::int64_t>(given.clutter->high, 0) : 0))
    {
        if (given.clutter) {
            remove_clutter(*given.clutter);
        }
    }

    /// A cell, and what would divide it to normalise it.
    std::pair<complex, double> at(std::int64_t cell) const
    {
        const std::int64_t lag = d_given.lags.low + cell % d_given.lags.count();
        const std::int64_t row = cell / d_given.lags.count() - d_given.dopplers;
        const std::int64_t segment = d_given.window / d_given.segments;
        complex c;
        double a = 0, b = 0;
        for (std::int64_t d = 0, n = d_start; d < d_given.segments; ++d) {
            complex sum;
            for (const std::int64_t end = n + segment; n < end; ++n) {
                sum += d_b.at(n + lag) * std::conj(d_a[n]);
                a += std::norm(d_a[n]);
                b += std::norm(d_b[n + lag]);
            }
            c += sum * std::polar(1.0, -2 * M_PI * double(row * d) / double(d_given.segments));
        }
        const double norms = std::sqrt(a * b);
        return d_given.normalize ? std::pair(norms > 0 ? c / norms : 0, 1.0) : std::pair(c, norms);
    }

private:
    void remove_clutter(const lag_range& taps)
    {
        std::vector<signal> equations(taps.count(), signal(taps.count() + 1));
        for (std::int64_t n = d_start; n < d_start + d_given.window; ++n) {
            for (std::int64_t i = 0; i < taps.count(); ++i) {
                const complex term = std::conj(d_a.at(n - taps.low - i));
                for (std::int64_t j = 0; j < taps.count(); ++j) {
                    equations[i][j] += term * d_a[n - taps.low - j];
                }
                equations[i].back() += term * d_b.at(n);
            }
        }
        const signal weights = solved(equations);
        const std::int64_t end = d_start + d_given.window + d_given.lags.high;
        for (std::int64_t n = d_start + d_given.lags.low; n < end; ++n) {
            for (std::int64_t j = 0; j < taps.count(); ++j) {
                d_b.at(n) -= weights[j] * d_a.at(n - taps.low - j);
            }
        }
    }

    const request& d_given;
    const signal& d_a;
    signal d_b;
    std::int64_t d_start;
};

class CrossCorrelate : public testing::TestWithParam<backend>
{
protected:
    void SetUp() override { require(GetParam()); }

    reducer prepare(const request& given)
    {
        d_given = given;
        d_opts.dtype = name_of(given.type);
        d_opts.out = "f64";
        d_opts.lags = given.lags;
        d_opts.dopplers = given.dopplers;
        d_opts.segment = given.window / given.segments;
        d_opts.clutter = given.clutter;
        d_opts.normalize = given.normalize;
        reducer made("cross_correlate", given.window, d_opts);
        const pattern kind = is_float(given.type) ? pattern::small : pattern::full_range;
        d_inputs.clear();
        for (signal& x : d_x) {
            const samples input =
                generate(given.type, kind, made.items_for(given.windows), 1, d_random);
            d_inputs.push_back({input.bytes(), size_of(given.type)});
            x = values_of(input);
        }
        return made;
    }

    /// Compares every cell of a small map, and of a large one its ends and some others.
    void check(std::int64_t result, const std::vector<byte_vector>& ports)
    {
        const auto value = [&](port which, std::int64_t index) {
            return double(load(sample_type::f64, ports[which], index));
        };
        const std::int64_t cells = d_given.cells();
        const auto given_at = [&](std::int64_t cell) {
            const std::int64_t index = 2 * (result * cells + cell);
            return complex(value(map_port, index), value(map_port, index + 1));
        };
        const true_map truth(d_given, d_x[0], d_x[1], result);
        const std::int64_t compared = std::max<std::int64_t>(6'000'000 / d_given.window, 2);
        for (std::int64_t i = 0; i < std::min(compared, cells); ++i) {
            const std::int64_t cell = compared >= cells ? i
                                      : i < 2           ? i * (cells - 1)
                                                        : std::int64_t(d_random() % cells);
            const auto [right, scale] = truth.at(cell);
            ASSERT_LE(std::abs(given_at(cell) - right),
                      scale * (d_given.clutter ? clutter_tolerance : tolerance))
                << "cell " << cell;
        }

        std::int64_t best = 0;
        for (std::int64_t cell = 1; cell < cells; ++cell) {
            best = std::norm(given_at(cell)) > std::norm(given_at(best)) ? cell : best;
        }
        const double peak = std::norm(given_at(best));
        ASSERT_NEAR(value(peak_port, result), peak, 1e-6 * peak);
        ASSERT_NEAR(value(phase_port, result), std::arg(given_at(best)), 1e-9);
        const std::int64_t row = best / d_given.lags.count(), lag = best % d_given.lags.count();
        ASSERT_NEAR(value(lag_port, result), double(d_given.lags.low + lag), 0.5);
        ASSERT_NEAR(value(doppler_port, result), double(row - d_given.dopplers), 0.5);
    }

    void expect_right(const request& given)
    {
        const reducer made = prepare(given);
        const auto ports =
            execute(GetParam(), made, d_inputs, given.windows, {{d_random() % 5, d_random() % 5}});
        for (std::int64_t result = 0; result < given.windows; ++result) {
            ASSERT_NO_FATAL_FAILURE(check(result, ports))
                << name_of(given.type) << ", window " << given.window << " in " << given.segments
                << ", lags " << given.lags.low << " to " << given.lags.high << ", result "
                << result;
        }
    }

    std::int64_t between(std::int64_t least, std::int64_t most)
    {
        return least + std::int64_t(d_random() % (most - least + 1));
    }

    lag_range some_lags(std::int64_t most)
    {
        const std::int64_t low = between(-2 * most, most);
        return {low, low + between(0, most - 1)};
    }

    random_bits d_random{static_cast<std::uint64_t>(testing::GTEST_FLAG(random_seed))};
    request d_given{};
    options d_opts;
    std::vector<raw_input> d_inputs;
    std::array<signal, 2> d_x;
};

TEST_P(CrossCorrelate, LagsOnBothSidesOfZeroAndAcrossEverySegmentsEdge)
{
    for (int round = 0; round < 60; ++round) {
        const std::int64_t dopplers = between(0, 3), segment = between(2, 90);
        const std::int64_t segments = dopplers > 0 ? between(2 * dopplers + 1, 30) : 1;
        expect_right({segment * segments, some_lags(120), dopplers, segments});
    }
    expect_right({7, 2, 3, 7});
}

TEST_P(CrossCorrelate, EveryInputTypeWithAndWithoutNormalising)
{
    for (const sample_type type : {sample_type::cu8, sample_type::sc8, sample_type::sc16,
                                   sample_type::fc32, sample_type::s16, sample_type::f32}) {
        for (const bool normalize : {true, false}) {
            expect_right({3001, some_lags(40), 0, 1, {}, type, normalize});
            expect_right({3000, some_lags(20), 2, 20, some_lags(5), type, normalize});
        }
    }
}

TEST_P(CrossCorrelate, LagsAtEveryFrameSize)
{
    for (const std::int64_t lags : {1, 2, 30, 130, 500, 1025, 2050, 4097, 20'000}) {
        expect_right({40'000, {-lags / 3, lags - lags / 3 - 1}});
    }
    expect_right({100, 1 << 20, 0, 1, {}, sample_type::sc8, true, 1});
}

TEST_P(CrossCorrelate, WindowsOfSeveralPartsAndTiles)
{
    for (const std::int64_t window : {16'384, 16'385, 65'535, 65'536, 65'537, 200'001}) {
        expect_right({window, {-3, 4}});
    }
    expect_right({120'000, 5, 1, 3});
    expect_right({50, 3, 1, 10, {}, sample_type::sc16, true, 700});
}

TEST_P(CrossCorrelate, SegmentsThatAreAndAreNotAFrameOfAGpu)
{
    for (const std::int64_t segments : {128, 256, 257, 512, 1024, 2048, 8192}) {
        expect_right({3 * segments, {-1, between(1, 6)}, between(1, 5), segments});
    }
    expect_right({512, 1, 127, 256});
    // Each segment has two parts.
    expect_right({256 * 8200, {0, 1}, 1, 256, {}, sample_type::cu8, false, 1});
}

TEST_P(CrossCorrelate, MapsWhoseLagsAreTakenInTurns)
{
    for (const std::int64_t lags : {1024, 1025}) {
        expect_right({8192, {-5, lags - 6}, 2, 4096});
    }
}

TEST_P(CrossCorrelate, ClutterOnBothSidesOfZero)
{
    for (int round = 0; round < 20; ++round) {
        const std::int64_t dopplers = between(0, 1), segments = 1 + 7 * dopplers;
        expect_right({8 * between(30, 200), some_lags(50), dopplers, segments, some_lags(12)});
    }
    // A GPU's team has fewer lanes than this has equations.
    expect_right({900, {-400, 10}, 0, 1, lag_range(0, 259), sample_type::fc32, true, 1});
}

TEST_P(CrossCorrelate, ABlockGivesTheBitsOfAReducer)
{
    for (const request& given : {request{70'001, {-9, 30}}, request{4000, 7, 2, 16, {{-1, 3}}}}) {
        const reducer made = prepare(given);
        d_opts.backend = GetParam() == backend::gpu ? "cuda" : "cpu";
        d_opts.batch_bytes = 4096;
        EXPECT_TRUE(run_as_block("cross_correlate", given.window, d_opts, d_inputs).bytes ==
                    execute(GetParam(), made, d_inputs, given.windows));
    }
}

TEST_P(CrossCorrelate, APortIsTheSameWithoutTheOthers)
{
    for (const request& given : {request{500, 20}, request{512, 20, 2, 16}}) {
        const reducer made = prepare(given);
        const auto all = execute(GetParam(), made, d_inputs, 2);
        for (unsigned port = 0; port < all.size(); ++port) {
            EXPECT_TRUE(execute(GetParam(), made, d_inputs, 2, {}, 1U << port)[port] == all[port]);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Cpu, CrossCorrelate, testing::Values(backend::cpu));
INSTANTIATE_TEST_SUITE_P(Gpu, CrossCorrelate, testing::Values(backend::gpu));

} // namespace
} // namespace gr::cureduce::test

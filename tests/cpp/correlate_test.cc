// SPDX-License-Identifier: GPL-3.0-or-later
// The matched filters against direct sums in double precision.
#include "backend.h"

#include <gtest/gtest.h>

#include <cstring>
#include <future>

namespace gr::cureduce::test {
namespace {

using complex = std::complex<double>;

// What the manual promises is 1e-3, for a signal 60 dB below its neighbours.
constexpr double tolerance = 2e-5;

struct search {
    std::size_t templates;
    std::size_t length;
    std::uint64_t window;
    std::uint64_t windows;
    std::vector<double> frequencies{0};
    sample_type type = sample_type::fc32;
    bool normalize = true;
    std::uint64_t dwells = 1;
};

class Correlate : public testing::TestWithParam<backend>
{
protected:
    void SetUp() override { require(GetParam()); }

    void prepare(const search& given)
    {
        d_given = given;
        d_opts.dtype = name_of(given.type);
        d_opts.out = "f64";
        d_opts.frequencies = given.frequencies;
        d_opts.normalize = given.normalize;
        d_opts.dwells = std::int64_t(given.dwells);
        d_opts.templates.emplace(given.templates, tap_list(given.length));
        for (tap_list& row : *d_opts.templates) {
            for (complex& value : row) {
                value = {double(d_random() % 199) - 99.5, double(d_random() % 199) - 99};
            }
        }
        const std::size_t count = given.window * given.dwells * given.windows + given.length - 1;
        const pattern kind = is_float(given.type) ? pattern::small : pattern::full_range;
        const samples input = generate(given.type, kind, count, 1, d_random);
        d_input = {input.bytes(), size_of(given.type)};
        d_x = values_of(input);
    }

    /// c, and its score.
    std::pair<complex, double> direct(const tap_list& shifted, std::size_t position) const
    {
        complex c;
        double signal = 0, energy = 0;
        for (std::size_t m = 0; m < shifted.size(); ++m) {
            c += d_x[position + m] * std::conj(shifted[m]);
            signal += std::norm(d_x[position + m]);
            energy += std::norm(shifted[m]);
        }
        const double norms = d_given.normalize && signal > 0 ? signal * energy : 1;
        return {c, std::norm(c) / norms};
    }

    /// The first dwell's c, and the mean score.
    std::pair<complex, double> over_dwells(const tap_list& shifted, std::size_t position) const
    {
        auto [c, score] = direct(shifted, position);
        for (std::uint64_t dwell = 1; dwell < d_given.dwells; ++dwell) {
            score += direct(shifted, position + dwell * d_given.window).second;
        }
        return {c, score / double(d_given.dwells)};
    }

    /// The result must be a true score at its own position and offset, and none may be better.
    void check(std::size_t which, std::uint64_t result, const std::vector<byte_vector>& ports) const
    {
        const auto value = [&](int port, sample_type type = sample_type::f64) {
            return double(load(type, ports[port], result * d_given.templates + which));
        };
        const auto index = std::uint64_t(value(1, sample_type::s64));
        ASSERT_LT(index, d_given.window);
        double best = 0;
        std::pair<complex, double> named{NAN, NAN};
        for (const double frequency : d_given.frequencies) {
            tap_list shifted = (*d_opts.templates)[which];
            for (std::size_t m = 0; m < shifted.size(); ++m) {
                shifted[m] *= std::polar(1.0, 2 * M_PI * frequency * double(m));
            }
            for (std::uint64_t n = 0; n < d_given.window; ++n) {
                const auto found =
                    over_dwells(shifted, result * d_given.window * d_given.dwells + n);
                best = std::max(best, found.second);
                named = n == index && frequency == value(2) ? found : named;
            }
        }
        const double doubt = tolerance * (d_given.normalize ? std::sqrt(best) + 1e-3 : best);
        ASSERT_NEAR(value(0), best, doubt);
        ASSERT_NEAR(named.second, best, 2 * doubt);
        if (best > 1e-4) {
            ASSERT_LT(std::abs(std::arg(named.first * std::polar(1.0, -value(3)))), 1e-3);
        }
    }

    void expect_right(const search& given, std::size_t every = 1)
    {
        prepare(given);
        const reducer bank("correlate", given.window, d_opts);
        ASSERT_EQ(bank.items_for(given.windows), d_x.size());
        const auto ports = execute(GetParam(), bank, {d_input}, given.windows, {{d_random() % 5}});
        for (std::size_t i = 0; i < given.windows * given.templates; i += every) {
            ASSERT_NO_FATAL_FAILURE(check(i % given.templates, i / given.templates, ports))
                << given.templates << " of " << given.length << ", window " << given.window
                << ", value " << i;
        }
    }

    random_bits d_random{static_cast<std::uint64_t>(testing::GTEST_FLAG(random_seed))};
    search d_given{};
    reduction_options d_opts;
    raw_input d_input;
    std::vector<complex> d_x;
};

TEST_P(Correlate, WindowsOfEveryLengthAcrossStripsAndFrames)
{
    for (const std::uint64_t window : {1, 2, 31, 32, 33, 100, 508, 509, 4063, 4064, 4065, 9000}) {
        expect_right({2, 33, window, 9500 / window + 1, {0, 0.013, -0.4}});
    }
}

TEST_P(Correlate, EveryInputTypeWithAndWithoutNormalising)
{
    for (const sample_type type : {sample_type::cu8, sample_type::sc8, sample_type::sc16,
                                   sample_type::fc32, sample_type::s16, sample_type::f32}) {
        expect_right({3, 2 + d_random() % 60, 700, 7, {0.001, 0.25}, type, true});
        expect_right({3, 2 + d_random() % 60, 700, 7, {0.001, 0.25}, type, false});
    }
}

TEST_P(Correlate, LengthsAtEveryFrameSize)
{
    for (const std::size_t length : {2, 1024, 1025, 4096, 4097, 11'000}) {
        expect_right({2, length, 61, 450, {0, 1e-4}}, 37);
    }
    expect_right({1, 1 << 18, 7, 120'000, {0.3}}, 29'999);
}

TEST_P(Correlate, BanksThatAreTakenInPortions)
{
    std::vector<double> many(70);
    for (std::size_t i = 0; i < many.size(); ++i) {
        many[i] = 0.007 * double(i) - 0.2;
    }
    expect_right({37, 16, 3000, 2, {0, 0.1, 0.2}});
    expect_right({600, 9, 1, 4200}, 4099);
    expect_right({9, 9, 1, 4200, many}, 997);
    expect_right({5, 4100, 9, 3, many});
}

TEST_P(Correlate, DwellsAcrossStripsAndFrames)
{
    for (const std::uint64_t window : {1, 31, 512, 513, 4063, 4064, 4065, 9000}) {
        expect_right({2, 33, window, 3, {0, 0.013}, sample_type::fc32, true, 2 + d_random() % 4});
    }
    expect_right({2, 33, 100, 2, {0.1}, sample_type::fc32, true, 300});
    for (const sample_type type : {sample_type::cu8, sample_type::sc16, sample_type::f32}) {
        expect_right({3, 2 + d_random() % 60, 700, 2, {0.001, 0.25}, type, false, 7});
    }
}

TEST_P(Correlate, DwellsAtEveryFrameSizeAndInPortions)
{
    for (const std::size_t length : {1024, 1025, 4097}) {
        expect_right({2, length, 61, 2, {0, 1e-4}, sample_type::fc32, true, 90});
    }
    expect_right({2, 1025, 7168, 1, {1e-4}, sample_type::fc32, false, 2}, 97);
    // Their sums, or on a GPU their spectra, take more than is kept at once.
    expect_right({2, 4, 2100, 1, {-0.3, -0.1, 0, 0.1, 0.2}, sample_type::fc32, true, 1700}, 97);
    expect_right({600, 4, 4100, 1, {0, 0.2}, sample_type::fc32, true, 3}, 97);
    expect_right({600, 4, 4100, 1, {0.2}, sample_type::fc32, true, 4}, 97);
}

TEST_P(Correlate, ThreadsShareOneReducer)
{
    prepare({4, 100, 1000, 50});
    const reducer bank("correlate", 1000, d_opts);
    const auto run = [&] { return execute(GetParam(), bank, {d_input}, 50); };
    auto other = std::async(std::launch::async, run);
    const auto mine = run();
    EXPECT_TRUE(other.get() == mine);
    check(3, 49, mine);
}

TEST_P(Correlate, ScoresAreNormalisedUnlessThatIsTurnedOff)
{
    reduction_options opts;
    opts.dtype = "f32";
    opts.templates = template_list{{3, 4}};
    const float x[] = {6, 8};
    raw_input input{byte_vector(sizeof x), sizeof(float)};
    std::memcpy(input.bytes.data(), x, sizeof x);
    const auto peak = [&] {
        return load(sample_type::f32, execute(GetParam(), {"correlate", 1, opts}, {input}, 1)[0],
                    0);
    };
    EXPECT_NEAR(peak(), 1, 1e-5);
    opts.normalize = false;
    EXPECT_NEAR(peak(), 2500, 1e-2);
    opts.templates = template_list{{3, 4}, {5}};
    EXPECT_THROW(peak(), std::invalid_argument);
    opts.templates.reset();
    EXPECT_THROW(peak(), std::invalid_argument);
}

INSTANTIATE_TEST_SUITE_P(Cpu, Correlate, testing::Values(backend::cpu));
INSTANTIATE_TEST_SUITE_P(Gpu, Correlate, testing::Values(backend::gpu));

} // namespace
} // namespace gr::cureduce::test

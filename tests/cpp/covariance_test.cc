// SPDX-License-Identifier: GPL-3.0-or-later
// Every pair of inputs against exact sums. Kernels change shape at 4, 12 and 64 inputs and at 4
// bins, and tiles have 32 to 8,192 rows.
#include "trial.h"

namespace gr::cureduce::test {
namespace {

constexpr long double single_precision_tolerance = 1e-6L;

struct array_shape {
    std::int64_t inputs;
    shape size;
};

/// Random inputs and options, with their true results.
class array_trial
{
public:
    array_trial(const operation& op, const array_shape& wanted, pattern kind, random_bits& random)
        : d_size(wanted.size), d_random(random)
    {
        opts.dtype = name_of(op.dtype);
        opts.out = name_of(op.finest_out());
        opts.inputs = wanted.inputs;
        opts.vlen = d_size.vlen;
        opts.per_bin = d_size.per_bin;
        opts.partial = d_size.partial;
        if (d_size.hop > 0) {
            opts.hop = d_size.hop;
        }
        opts.interleaved = random() % 2 == 0;
        opts.average = random() % 2 == 0;
        opts.triangle = random() % 2 == 0;
        opts.normalize = random() % 4 == 0;
        if (!opts.normalize && random() % 2 == 0) {
            opts.out = name_of(op.outs[random() % op.outs.size()]);
            opts.scale = std::int64_t(random() % 12) - 2;
        }
        for (std::int64_t i = 0; i < opts.inputs; ++i) {
            inputs.push_back(generate(op.dtype, kind, d_size.items() * d_size.vlen,
                                      d_size.window * d_size.vlen, random));
        }
    }

    std::vector<raw_input> streams() const
    {
        const std::size_t size = size_of(inputs[0].type);
        std::vector<raw_input> apart;
        apart.reserve(inputs.size());
        for (const samples& input : inputs) {
            apart.push_back({input.bytes(), size});
        }
        if (!opts.interleaved) {
            return apart;
        }
        raw_input joined{{}, size};
        for (std::size_t at = 0; at < apart[0].bytes.size(); at += size) {
            for (const raw_input& each : apart) {
                joined.bytes.insert(joined.bytes.end(), &each.bytes[at], &each.bytes[at] + size);
            }
        }
        return {joined};
    }

    byte_vector by_reducer(backend where)
    {
        const reducer reduction("covariance", d_size.window, opts);
        EXPECT_EQ(reduction.items_for(d_size.windows), d_size.items());
        return execute(where, reduction, streams(), d_size.windows,
                       {{d_random() % 9, d_random() % 9}, d_random() % 9})[0];
    }

    byte_vector by_block(backend where, std::int64_t batch_bytes)
    {
        opts.backend = where == backend::gpu ? "cuda" : "cpu";
        opts.batch_bytes = batch_bytes;
        return run_as_block("covariance", d_size.window, opts, streams()).bytes[0];
    }

    testing::AssertionResult is_right(const byte_vector& results) const
    {
        const std::string wrong =
            first_wrong(truths(), results, parse_sample_type(opts.out), int(opts.scale), false);
        return testing::AssertionResult(wrong.empty())
               << opts.dtype << " inputs=" << opts.inputs << " window=" << d_size.window
               << " hop=" << d_size.hop << " vlen=" << opts.vlen << " out=" << opts.out
               << " interleaved=" << opts.interleaved << " triangle=" << opts.triangle
               << " normalize=" << opts.normalize << ": " << wrong;
    }

    options opts;
    std::vector<samples> inputs;

private:
    /// Units have at most 56 bits, so these hold 2^13 products of floats, or any of integers.
    struct sums {
        std::array<whole, 2> part{};
        long double magnitude = 0;
        bool is_nan = false;
    };

    sums add_up(std::size_t i, std::size_t j, std::size_t from, std::size_t to,
                std::size_t step) const
    {
        const std::size_t parts = inputs[0].parts();
        sums total;
        for (std::size_t n = from; n < to; n += step) {
            const whole *x = &inputs[i].units[n * parts], *y = &inputs[j].units[n * parts];
            const whole a = x[0], b = parts == 2 ? x[1] : 0, c = y[0], d = parts == 2 ? y[1] : 0;
            if (std::max({a, b, c, d}) == samples::not_a_number) {
                total.is_nan = true;
                continue;
            }
            const whole real = a * c + b * d, imaginary = b * c - a * d;
            total.part[0] += real;
            total.part[1] += imaginary;
            if (is_float(inputs[0].type)) {
                total.magnitude +=
                    std::sqrt(double(real) * double(real) + double(imaginary) * double(imaginary));
            }
        }
        return total;
    }

    void add_matrix(std::vector<truth>& all, std::size_t from, std::size_t to,
                    std::size_t step) const
    {
        const bool floats = is_float(inputs[0].type);
        const long double looser = floats ? single_precision_tolerance / float_tolerance : 1;
        const std::size_t rows = opts.average ? (to - from + step - 1) / step : 1;
        std::vector<long double> norms(inputs.size());
        for (std::size_t i = 0; i < inputs.size() && opts.normalize; ++i) {
            norms[i] = std::sqrt(static_cast<long double>(add_up(i, i, from, to, step).part[0]));
        }
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            for (std::size_t j = 0; j < (opts.triangle ? i + 1 : inputs.size()); ++j) {
                const sums total = add_up(i, j, from, to, step);
                const long double both = norms[i] * norms[j];
                for (std::size_t p = 0; p < inputs[0].parts(); ++p) {
                    const big value = total.part[p];
                    all.push_back(
                        total.is_nan ? truth::not_a_number()
                        : opts.normalize
                            ? truth::real(both == 0 ? 0 : approximate(value) / both,
                                          2 * looser * float_tolerance)
                            : truth::ratio(value, rows, 2 * inputs[0].exponent,
                                           floats ? big(whole(total.magnitude)) : abs(value))
                                  .loosened(looser));
                }
            }
        }
    }

    std::vector<truth> truths() const
    {
        const std::uint64_t hop = d_size.hop > 0 ? d_size.hop : d_size.window;
        const std::size_t bins = d_size.per_bin ? d_size.vlen : 1;
        std::vector<truth> all;
        for (std::uint64_t w = 0; w < d_size.windows; ++w) {
            const std::uint64_t end = (d_size.partial ? hop : d_size.window) + w * hop;
            const std::uint64_t start = opts.cumulative ? 0 : end - std::min(end, d_size.window);
            for (std::size_t bin = 0; bin < bins; ++bin) {
                add_matrix(all, start * d_size.vlen + bin, end * d_size.vlen, bins);
            }
        }
        return all;
    }

    const shape d_size;
    random_bits& d_random;
};

class Covariance : public block_test
{
protected:
    void check(const std::vector<array_shape>& shapes, pattern kind = pattern::full_range)
    {
        for (const operation& op : operations()) {
            for (const array_shape& each : shapes) {
                array_trial data(op, each, kind, d_random);
                ASSERT_TRUE(data.is_right(data.by_reducer(where())));
            }
        }
    }
};

TEST_P(Covariance, InputCountsThatFitNoTile)
{
    for (const std::int64_t inputs : {1, 2, 3, 4, 5, 7, 9, 11, 12, 13, 17, 23, 33, 47}) {
        check({{inputs, {1 + d_random() % 300, 2}}, {inputs, {1 + d_random() % 9, 3, 3}}});
    }
    check({{63, {23}},
           {64, {22, 2}},
           {65, {131}},
           {128, {3}},
           {129, {3}},
           {131, {5, 1, 2}},
           {259, {3}}});
}

TEST_P(Covariance, BinsThatFitNoTile)
{
    for (const std::int64_t bins : {2, 3, 4, 5, 7, 9, 31, 33, 65, 259}) {
        check({{2, {37, 2, bins}}, {5, {1 + d_random() % 70, 2, bins}}, {13, {9, 1, bins}}});
    }
    check({{3, {7, 4, 9, false}}, {14, {33, 2, 5, false}}});
}

TEST_P(Covariance, LengthsAcrossTileEdges)
{
    for (std::uint64_t edge = 2; edge <= 16384; edge *= 4) {
        for (const std::uint64_t window : {edge - 1, edge, edge + 1}) {
            check({{3, {window, window < 64 ? 150U : 2U}}});
        }
    }
    check({{13, {8193}}, {37, {1025}}, {4, {161, 2, 300}}});
}

TEST_P(Covariance, EveryKindOfData)
{
    for (const pattern kind : all_patterns) {
        check({{2, {3001, 2}}, {13, {150, 2}}, {3, {40, 2, 5}}, {66, {30}}}, kind);
    }
}

TEST_P(Covariance, TheRailsOverflow32Bits)
{
    check({{2, {140'001}}}, pattern::lowest);
    array_trial bytes({"covariance", sample_type::sc8, {}, {sample_type::sc64}}, {12, {140'001}},
                      pattern::lowest, d_random);
    bytes.opts.average = false, bytes.opts.normalize = false, bytes.opts.scale = 0;
    const byte_vector results = bytes.by_reducer(where());
    EXPECT_TRUE(bytes.is_right(results));
    EXPECT_EQ(load(sample_type::sc64, results, 0), 140'001 * 32768.0);
}

/// The worst for single precision: each later term is just too small to move the first.
TEST_P(Covariance, SmallTermsAreNotLostBehindALargeOne)
{
    array_trial data({"covariance", sample_type::fc32, {}, {sample_type::fc64}}, {70, {500}},
                     pattern::small, d_random);
    for (samples& input : data.inputs) {
        std::fill(input.units.begin(), input.units.end(), 1);
        input.units[0] = 1 << 12, input.units[1] = 0;
    }
    EXPECT_TRUE(data.is_right(data.by_reducer(where())));
}

TEST_P(Covariance, ANanOrAHugeSampleChangesOnlyItsOwnPairs)
{
    for (const operation& op : operations()) {
        if (!is_float(op.dtype)) {
            continue;
        }
        array_trial data(op, {6, {50, 4, 3}}, pattern::full_range, d_random);
        const byte_vector before = data.by_reducer(where());
        data.inputs[2].units[200 * data.inputs[2].parts()] = samples::not_a_number;
        EXPECT_TRUE(data.is_right(data.by_reducer(where())));

        data.inputs[2].units[200 * data.inputs[2].parts()] = whole{1} << 100;
        const byte_vector after = data.by_reducer(where());
        const auto half = std::ptrdiff_t(before.size() / 2);
        EXPECT_TRUE(std::equal(before.begin() + half, before.end(), after.begin() + half));
    }
}

TEST_P(Covariance, HopsAndPartialWindows)
{
    const std::vector<array_shape> shapes{{3, hopping(5, 9, 40)},
                                          {3, hopping(12, 1, 50, 2)},
                                          {2, hopping(7, 3, 9, 1, true)},
                                          {13, hopping(600, 200, 4, 1, true)},
                                          {2, hopping(27'000, 9000, 4, 1, true)}};
    for (const operation& op : operations()) {
        for (const array_shape& each : shapes) {
            array_trial data(op, each, pattern::full_range, d_random);
            ASSERT_TRUE(data.is_right(data.by_reducer(where())));
            ASSERT_TRUE(data.is_right(data.by_block(where(), 4096)));
        }
    }
}

TEST_P(Covariance, ABlockGivesTheReducersBitsAtAnyBatchSize)
{
    const std::vector<array_shape> shapes{
        {3, {5, 900}}, {5, {20'003, 3}}, {13, {2500, 2, 3}}, {3, {70, 3, 256}}};
    for (const operation& op : operations()) {
        for (const array_shape& each : shapes) {
            array_trial data(op, each, pattern::full_range, d_random);
            const byte_vector right = data.by_reducer(where());
            ASSERT_TRUE(data.by_block(where(), 4096) == right);
            ASSERT_TRUE(data.by_block(where(), 300'000) == right);
            data.opts.cumulative = true;
            ASSERT_TRUE(data.is_right(data.by_block(where(), 4096)));
        }
    }
}

TEST_P(Covariance, AsManyInputsAsAreAllowed)
{
    for (const sample_type type : {sample_type::sc8, sample_type::f32}) {
        const sample_type out = is_complex(type) ? sample_type::fc64 : sample_type::f64;
        array_trial data({"covariance", type, {}, {out}}, {1024, {2}}, pattern::small, d_random);
        data.opts.interleaved = false, data.opts.triangle = true;
        EXPECT_TRUE(data.is_right(data.by_reducer(where())));
    }
}

TEST(CpuCovariance, AReducerCountsItsPointers)
{
    options opts;
    opts.inputs = 3;
    const reducer three("covariance", 1, opts);
    std::array<std::complex<float>, 9> memory{};
    const auto* x = memory.data();
    EXPECT_THROW(three.run_on_host({x, x}, {memory.data()}), std::invalid_argument);
    EXPECT_THROW(three.run_on_host(std::vector(4, x), {memory.data()}), std::invalid_argument);
}

INSTANTIATE_TEST_SUITE_P(Cpu, Covariance, on(backend::cpu, {"covariance"}), block_name);
INSTANTIATE_TEST_SUITE_P(Gpu, Covariance, on(backend::gpu, {"covariance"}), block_name);

} // namespace
} // namespace gr::cureduce::test

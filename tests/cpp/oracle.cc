// SPDX-License-Identifier: GPL-3.0-or-later
#include "oracle.h"

#include <algorithm>
#include <cmath>

namespace gr::cureduce::test {
namespace {

namespace mp = boost::multiprecision;

/// The samples of one input that go into one result.
struct slice {
    const samples& input;
    std::size_t first;
    std::size_t stride;
    std::size_t count;
    std::size_t parts;

    std::size_t index(std::size_t i, std::size_t part) const
    {
        return (first + i * stride) * parts + part;
    }
    /// A real sample's imaginary part is 0, and so is a NaN, which reduce() deals with.
    whole at(std::size_t i, std::size_t part) const
    {
        const whole unit = part < parts ? input.units[index(i, part)] : 0;
        return unit == samples::not_a_number ? 0 : unit;
    }
    /// `count` if there is none.
    std::size_t first_nan() const
    {
        for (std::size_t i = 0; i < count; ++i) {
            if (input.units[index(i, 0)] == samples::not_a_number ||
                input.units[index(i, parts - 1)] == samples::not_a_number) {
                return i;
            }
        }
        return count;
    }
};

/// The formulas. `Int` holds any sum of products of the inputs exactly.
template <class Int>
class formulas
{
public:
    formulas(const slice& a, const slice& b, const reduction_options& opts, port_truths& ports)
        : d_a(a), d_b(b), d_count(a.count), d_opts(opts), d_ports(ports)
    {
    }

    void reduce(std::string_view block)
    {
        if (block == "sum" || block == "mean") {
            sum(block == "sum" ? 1 : d_count);
        } else if (block == "stddev") {
            deviation();
        } else if (block == "mean_stddev") {
            sum(d_count);
            deviation();
        } else if (block == "dot_product") {
            dot_product();
        } else if (block == "relative_error") {
            relative_error();
        } else if (block == "power") {
            const big total = energy(d_a);
            give({truth::ratio(total, d_count, 2 * d_a.input.exponent, total)});
        } else if (block == "min_max") {
            min_max();
        } else if (block == "clip_count") {
            clip_count();
        } else if (block == "evm") {
            evm();
        } else if (block == "norm" || block == "distance") {
            distance(block == "distance");
        } else if (block == "zero_crossings") {
            zero_crossings();
        } else if (block == "histogram") {
            histogram();
        } else if (block == "min_every" || block == "max_every") {
            const auto [least, greatest] = std::minmax({d_a.at(0, 0), d_b.at(0, 0)});
            give({exactly(block == "min_every" ? least : greatest, d_a.input.exponent)});
        } else {
            throw std::logic_error("the oracle has no formula for " + std::string(block));
        }
    }

private:
    static truth exactly(const big& units, int exponent = 0)
    {
        return truth::ratio(units, 1, exponent, 0);
    }

    std::size_t first_nan() const { return std::min(d_a.first_nan(), d_b.first_nan()); }

    /// Appends to the next port.
    void append(const std::vector<truth>& parts)
    {
        d_ports.resize(std::max(d_ports.size(), d_port + 1));
        auto& port = d_ports[d_port++];
        port.insert(port.end(), parts.begin(), parts.end());
    }

    void give(std::vector<truth> parts)
    {
        if (is_float(d_a.input.type) && first_nan() < d_count) {
            std::fill(parts.begin(), parts.end(), truth::not_a_number());
        }
        append(parts);
    }

    template <class Term>
    big total_of(Term term) const
    {
        Int total = 0;
        for (std::size_t i = 0; i < d_count; ++i) {
            total += term(i);
        }
        return big(total);
    }

    static Int norm(whole re, whole im)
    {
        const Int real_square = Int(re) * Int(re);
        return im == 0 ? real_square : Int(real_square + Int(im) * Int(im));
    }

    big energy(const slice& x) const
    {
        return total_of([&](std::size_t i) { return norm(x.at(i, 0), x.at(i, 1)); });
    }

    /// Units stay under 2^84, so that plain sums fit a native integer.
    std::pair<whole, whole> sum_and_magnitude(std::size_t part) const
    {
        whole total = 0;
        whole magnitude = 0;
        for (std::size_t i = 0; i < d_count; ++i) {
            const whole unit = d_a.at(i, part);
            total += unit;
            magnitude += unit < 0 ? -unit : unit;
        }
        return {total, magnitude};
    }

    void sum(std::size_t divisor)
    {
        std::vector<truth> parts;
        for (std::size_t part = 0; part < d_a.parts; ++part) {
            const auto [total, magnitude] = sum_and_magnitude(part);
            parts.push_back(truth::ratio(total, divisor, d_a.input.exponent, magnitude));
        }
        give(parts);
    }

    void deviation()
    {
        if (d_count <= std::size_t(d_opts.ddof)) {
            return give({truth::not_a_number()});
        }
        big spread = energy(d_a) * d_count;
        for (std::size_t part = 0; part < d_a.parts; ++part) {
            const big total = sum_and_magnitude(part).first;
            spread -= total * total;
        }
        give({truth::root(spread, big(d_count) * (d_count - d_opts.ddof), d_a.input.exponent)});
    }

    void dot_product()
    {
        std::array<Int, 2> totals{};
        Int magnitude = 0;
        for (std::size_t i = 0; i < d_count; ++i) {
            for (std::size_t p = 0; p < d_a.parts; ++p) {
                for (std::size_t q = 0; q < d_b.parts; ++q) {
                    // j * j is -1, and so is the conjugate's sign.
                    const bool negated = (p == 1 && q == 1) != (q == 1 && d_opts.conjugate);
                    const Int term =
                        Int(d_a.at(i, p)) * Int(negated ? -d_b.at(i, q) : d_b.at(i, q));
                    totals[p ^ q] += term;
                    magnitude += abs(term);
                }
            }
        }
        const int exponent = d_a.input.exponent + d_b.input.exponent;
        const long double norms =
            d_opts.normalize ? std::sqrt(approximate(energy(d_a) * energy(d_b))) : 1;
        const long double factor = norms == 0 ? 0 : std::ldexp(1 / norms, -exponent);
        std::vector<truth> parts;
        for (std::size_t part = 0; part < std::max(d_a.parts, d_b.parts); ++part) {
            const truth dot = truth::ratio(big(totals[part]), 1, exponent, big(magnitude));
            parts.push_back(d_opts.normalize
                                ? truth::real(dot.value() * factor, dot.tolerance() * factor)
                                : dot);
        }
        give(parts);
    }

    /// Differences are exact. The rest is in double, ten digits better than the contract.
    void relative_error()
    {
        const auto squared = [](whole re, whole im) {
            return std::norm(std::complex(static_cast<double>(re), static_cast<double>(im)));
        };
        long double total = 0, worst = 0;
        for (std::size_t i = 0; i < d_count; ++i) {
            const double apart = squared(d_a.at(i, 0) - d_b.at(i, 0), d_a.at(i, 1) - d_b.at(i, 1));
            const double larger =
                std::max(squared(d_a.at(i, 0), d_a.at(i, 1)), squared(d_b.at(i, 0), d_b.at(i, 1)));
            const long double term = larger == 0 ? 0 : std::sqrt(apart / larger);
            total += term;
            worst = std::max(worst, term);
        }
        const long double error = d_opts.worst ? worst : total / d_count;
        give({truth::real(error, 1e-6L * error)});
    }

    /// From b, or else from zero.
    void distance(bool from_b)
    {
        Int squares = 0, sizes = 0, greatest = 0;
        long double magnitudes = 0;
        for (std::size_t i = 0; i < d_count; ++i) {
            const whole re = d_a.at(i, 0) - (from_b ? d_b.at(i, 0) : 0);
            const whole im = d_a.at(i, 1) - (from_b ? d_b.at(i, 1) : 0);
            if (d_opts.order != 1) {
                const Int square = norm(re, im);
                squares += square;
                greatest = std::max(greatest, square);
            } else if (d_a.parts == 1) {
                sizes += Int(re < 0 ? -re : re);
            } else {
                magnitudes += std::sqrt(double(re) * double(re) + double(im) * double(im));
            }
        }
        const std::size_t divisor = d_opts.average ? d_count : 1;
        const int exponent = d_a.input.exponent;
        const long double mean = std::ldexp(magnitudes, exponent) / divisor;
        give({d_opts.squared ? truth::ratio(big(squares), divisor, 2 * exponent, big(squares))
              : d_opts.order > 1
                  ? truth::root(big(d_opts.order == 2 ? squares : greatest), divisor, exponent)
              : d_a.parts == 1 ? truth::ratio(big(sizes), divisor, exponent, big(sizes))
                               : truth::real(mean, float_tolerance * mean)});
    }

    void zero_crossings()
    {
        const bool has_predecessor = d_a.first >= d_a.stride;
        const slice x{d_a.input, d_a.first - (has_predecessor ? d_a.stride : 0), d_a.stride,
                      d_count + has_predecessor, 1};
        const auto sign = [&](std::size_t i) { return int(x.at(i, 0) > 0) - int(x.at(i, 0) < 0); };
        std::size_t halves = 0;
        for (std::size_t i = 1; i < x.count; ++i) {
            const int p = sign(i - 1), q = sign(i);
            halves += d_opts.rule == "strict" ? 2 * (p * q < 0)
                      : d_opts.rule == "sign" ? 2 * ((p < 0) != (q < 0))
                                              : std::abs(p - q);
        }
        append({x.count > 1 && x.first_nan() < x.count ? truth::not_a_number()
                                                       : truth::ratio(halves, 2, 0, 0)});
    }

    /// The edges must be few bits long, so that each is a double.
    void histogram()
    {
        const double span =
            is_float(d_a.input.type) ? 2 : std::ldexp(1, 8 * int(size_of(part_of(d_a.input.type))));
        const double least = name_of(d_a.input.type)[0] == 'u' ? 0 : -span / 2;
        const long double low = d_opts.low.value_or(least),
                          width = d_opts.high.value_or(least + span) - low;
        const std::size_t bins = d_opts.bins;
        std::vector<std::size_t> counts(bins);
        std::size_t all = 0;
        for (std::size_t i = 0; i < d_count * d_a.parts; ++i) {
            const long double value = d_a.input.value(d_a.index(i / d_a.parts, i % d_a.parts));
            std::size_t bin = 0;
            while (bin + 1 < bins && value * bins >= low * bins + width * (bin + 1)) {
                ++bin;
            }
            counts[bin] += !std::isnan(value);
            all += !std::isnan(value);
        }
        std::vector<truth> exact_counts(bins), centres;
        std::transform(counts.begin(), counts.end(), exact_counts.begin(),
                       [](std::size_t count) { return exactly(count); });
        append(exact_counts);
        for (const double share : d_opts.quantiles.value()) {
            std::size_t bin = 0;
            for (std::size_t running = counts[0];
                 all > 0 && (running == 0 || double(running) < share * double(all));) {
                running += counts[++bin];
            }
            centres.push_back(
                all == 0 ? truth::not_a_number()
                         : truth::real(low + width * (bin + 0.5L) / bins, float_tolerance * width));
        }
        append(centres);
    }

    void evm()
    {
        const big error = total_of([&](std::size_t i) {
            return norm(d_a.at(i, 0) - d_b.at(i, 0), d_a.at(i, 1) - d_b.at(i, 1));
        });
        const big reference = energy(d_b);
        give({reference != 0 ? truth::root(error, reference, 0)
                             : truth::real(error == 0 ? 0 : HUGE_VALL, 0)});
    }

    void min_max()
    {
        const bool by_magnitude = d_a.parts == 2;
        std::vector<Int> keys(d_count);
        for (std::size_t i = 0; i < d_count; ++i) {
            const whole real = d_opts.absolute && d_a.at(i, 0) < 0 ? -d_a.at(i, 0) : d_a.at(i, 0);
            keys[i] = by_magnitude ? norm(real, d_a.at(i, 1)) : Int(real);
        }
        // Both algorithms give the first of equals.
        const std::array extremes{std::min_element(keys.begin(), keys.end()),
                                  std::max_element(keys.begin(), keys.end())};
        for (const auto extreme : extremes) {
            give({by_magnitude ? truth::root(big(*extreme), 1, d_a.input.exponent)
                               : exactly(big(*extreme), d_a.input.exponent)});
        }
        if (d_opts.indices) {
            const std::size_t nan = first_nan();
            for (const auto extreme : extremes) {
                append({exactly(nan < d_count ? nan : extreme - keys.begin())});
            }
        }
    }

    void clip_count()
    {
        std::pair<double, double> rails{-1, 1};
        if (d_a.input.type == sample_type::cu8) {
            rails = {-127.5, 127.5};
        } else if (!is_float(d_a.input.type)) {
            rails = range_of(d_a.input.type);
        }
        std::size_t clipped = 0;
        for (std::size_t i = 0; i < d_count; ++i) {
            for (std::size_t part = 0; part < d_a.parts; ++part) {
                const double value = d_a.input.value(d_a.index(i, part));
                clipped += (d_opts.side != "high" && value <= d_opts.low.value_or(rails.first)) ||
                           (d_opts.side != "low" && value >= d_opts.high.value_or(rails.second));
            }
        }
        give({exactly(d_opts.inside ? d_count * d_a.parts - clipped : clipped)});
    }

    const slice& d_a;
    const slice& d_b;
    std::size_t d_count;
    const reduction_options& d_opts;
    port_truths& d_ports;
    std::size_t d_port = 0;
};

} // namespace

port_truths oracle(const std::string& block, std::uint64_t window, const reduction_options& opts,
                   const std::vector<samples>& inputs)
{
    const samples& a = inputs.front();
    const samples& b = inputs.back();
    const std::int64_t length = window, hop = opts.hop.value_or(length), vlen = opts.vlen;
    const std::int64_t items = a.units.size() / a.parts() / vlen - opts.lag;
    const std::size_t bins = opts.per_bin ? vlen : 1;
    port_truths ports;
    for (std::int64_t end = opts.partial ? hop : length; end <= items; end += hop) {
        const std::size_t span = std::min(end, length) * vlen, start = end * vlen - span;
        for (std::size_t bin = 0; bin < bins; ++bin) {
            const slice of_a{a, start + opts.lag * vlen + bin, bins, span / bins, a.parts()};
            const slice of_b{b, start + bin, bins, span / bins, b.parts()};
            if (is_float(a.type) || size_of(part_of(a.type)) == 8) {
                formulas<mp::int256_t>(of_a, of_b, opts, ports).reduce(block);
            } else {
                formulas<mp::int128_t>(of_a, of_b, opts, ports).reduce(block);
            }
        }
    }
    return ports;
}

} // namespace gr::cureduce::test

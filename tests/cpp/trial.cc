// SPDX-License-Identifier: GPL-3.0-or-later
#include "trial.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

namespace gr::cureduce::test {
namespace {

constexpr int largest_scale = 63;

/// All of dot_product's type pairs but those with 32-bit integers.
bool can_normalize(const operation& op)
{
    return op.dtype_b && part_of(*op.dtype_b) != sample_type::s32;
}

} // namespace

std::string first_wrong(const std::vector<truth>& truths, const byte_vector& bytes,
                        sample_type type, int scale, bool db)
{
    const std::size_t parts = is_complex(type) ? 2 : 1;
    if (bytes.size() * parts != truths.size() * size_of(type)) {
        return "the port has the wrong type or vlen";
    }
    for (std::size_t i = 0; i < truths.size(); ++i) {
        const auto [least, greatest] = truths[i].allowed(type, scale, db);
        const long double got = load(type, bytes, i);
        // A complex result is NaN if either part is.
        const bool right = std::isnan(least)
                               ? std::isnan(got) || std::isnan(load(type, bytes, i ^ (parts - 1)))
                               : least <= got && got <= greatest;
        if (!right) {
            std::ostringstream text;
            text << std::setprecision(21) << "value " << i << " is " << got << ", not " << least
                 << " to " << greatest << " (unscaled " << truths[i].value() << ")";
            return text.str();
        }
    }
    return {};
}

const reduction_info& operation::info() const
{
    return *std::find_if(reductions().begin(), reductions().end(),
                         [&](const reduction_info& each) { return each.name == block; });
}

sample_type operation::finest_out() const
{
    const auto finest = std::find_if(
        outs.begin(), outs.end(), [](sample_type out) { return part_of(out) == sample_type::f64; });
    return finest == outs.end() ? outs.front() : *finest;
}

std::vector<std::string> reducer_blocks()
{
    std::vector<std::string> blocks;
    for (const reduction_info& entry : reductions()) {
        if (std::none_of(entry.options.begin(), entry.options.end(), [](const option_info& each) {
                return (each.example != 0 && each.name != "window") || each.name == "triangle";
            })) {
            blocks.push_back(entry.name);
        }
    }
    return blocks;
}

std::vector<operation> operations_of(const std::string& block)
{
    std::vector<operation> plain;
    for (const variant& entry : variants()) {
        if (entry.block != block) {
            continue;
        }
        const auto known = std::find_if(plain.begin(), plain.end(), [&](const operation& op) {
            return op.dtype == entry.dtype && op.dtype_b == entry.dtype_b;
        });
        if (known == plain.end()) {
            plain.push_back({block, entry.dtype, entry.dtype_b, {entry.out}});
        } else {
            known->outs.push_back(entry.out);
        }
    }

    std::vector<operation> all = plain;
    for (operation op : plain) {
        op.indices = op.takes("indices");
        op.normalize = can_normalize(op);
        if (op.normalize) {
            op.outs.erase(std::remove_if(op.outs.begin(), op.outs.end(), std::not_fn(is_float)),
                          op.outs.end());
        }
        if (op.indices || op.normalize) {
            all.push_back(op);
        }
    }
    return all;
}

trial::trial(backend where, operation op, shape size, pattern kind, random_bits& random)
    : d_where(where), d_op(std::move(op)), d_shape(size), d_kind(kind), d_random(random)
{
    // Magnitudes of complex doubles that differ in the last place have no order that the contract
    // fixes, so their positions cannot be checked.
    const bool crowded = kind == pattern::large_offset || kind == pattern::outlier_first ||
                         kind == pattern::rails || kind == pattern::near_copy;
    if (d_op.indices && d_op.dtype == sample_type::fc64 && crowded) {
        d_kind = pattern::small;
    }
    if (d_op.elementwise()) {
        d_shape = {1, size.window * size.windows, size.vlen};
    }

    const std::size_t period = size.window * size.vlen;
    const std::size_t count = size.items() * size.vlen;
    d_inputs.push_back(generate(d_op.dtype, d_kind, count, period, random));
    if ((d_op.info().inputs.size() == 2 && size.lag == 0) || d_op.elementwise()) {
        d_inputs.push_back(generate(d_op.dtype_b.value_or(d_op.dtype), d_kind, count, period,
                                    random, &d_inputs.front()));
    }

    d_opts.dtype = name_of(d_op.dtype);
    d_opts.vlen = d_shape.vlen;
    d_opts.per_bin = d_shape.per_bin;
    if (size.hop > 0) {
        d_opts.hop = size.hop;
    }
    d_opts.partial = size.partial;
    d_opts.lag = size.lag;
    d_opts.normalize = d_op.normalize;
    d_opts.indices = d_op.indices;
    if (d_op.dtype_b) {
        d_opts.dtype_b = name_of(*d_op.dtype_b);
    }
    choose_own_options();
    if (d_op.takes("ddof")) {
        d_opts.ddof = random() % std::min<std::size_t>(3, size.per_bin ? size.window : period);
    }
    if (d_op.takes("order")) {
        d_opts.order = std::array{1.0, 2.0, HUGE_VAL}[random() % 3];
        d_opts.squared &= d_opts.order == 2;
        d_opts.average = d_op.takes("average") && d_opts.order <= 2 && random() % 2 == 0;
    }
    if (d_op.takes("bins")) {
        choose_bins();
    } else if (d_op.takes("low")) {
        choose_clip_levels();
    }
    solve();
}

/// Any flag or choice of the reduction's own that leaves its ports as they are.
void trial::choose_own_options()
{
    for (const option_info& row : d_op.info().options) {
        if (row.scope != option_scope::own || row.floats_only || row.name == "indices") {
            continue;
        }
        for_each_option(d_opts, [&](const char* name, const auto& member) {
            using T = std::decay_t<decltype(member)>;
            if constexpr (std::is_same_v<T, bool>) {
                if (name == row.name) {
                    const_cast<T&>(member) = d_random() % 2 == 0;
                }
            } else if constexpr (std::is_same_v<T, std::string>) {
                if (name == row.name && !row.choices.empty()) {
                    const_cast<T&>(member) = row.choices[d_random() % row.choices.size()].value;
                }
            }
        });
    }
}

/// The rails, or levels that equal samples, or just miss them, or lie beyond every type's range.
void trial::choose_clip_levels()
{
    const samples& input = d_inputs.front();
    const auto [low, high] = std::minmax({input.value(d_random() % input.units.size()),
                                          input.value(d_random() % input.units.size())});
    const auto choice = d_random() % 6;
    if (choice == 0) {
        d_opts.low = -1e200;
        d_opts.high = 1e200;
    } else if (choice <= 2) {
        d_opts.low = std::nextafter(low, -HUGE_VAL);
        d_opts.high = std::nextafter(high, HUGE_VAL);
    } else if (choice == 3 && low < high) {
        d_opts.low = low;
        d_opts.high = high;
    }
    if (d_opts.side != "both") {
        (d_opts.side == "high" ? d_opts.low : d_opts.high).reset();
    }
}

/// Over the whole type, or over the few values that the small pattern has.
void trial::choose_bins()
{
    d_opts.bins = d_shape.bins > 0 ? d_shape.bins : 2 + std::int64_t(d_random() % 5);
    d_opts.quantiles = {0.5, double(d_random() % 9) / 8};
    if (d_random() % 2 == 0) {
        d_opts.low = -2.5 + double(d_random() % 4) / 2;
        d_opts.high = double(1 + d_random() % 3);
    }
}

void trial::solve()
{
    d_truths = oracle(d_op.block, d_shape.window, d_opts, d_inputs);
    d_raw.clear();
    for (const samples& input : d_inputs) {
        d_raw.push_back({input.bytes(), size_of(input.type)});
    }
}

void trial::edit(const std::function<void(std::vector<samples>&)>& change)
{
    change(d_inputs);
    solve();
}

reducer trial::make(sample_type out, int scale, bool db) const
{
    reduction_options opts = d_opts;
    if (!d_op.elementwise()) {
        opts.out = name_of(out);
        opts.scale = scale;
        opts.db = db;
    }
    return {d_op.block, d_shape.window, opts};
}

std::string trial::describe() const
{
    std::ostringstream text;
    text << d_op.block << " window=" << d_shape.window << " windows=" << d_shape.windows
         << " pattern=" << static_cast<int>(d_kind);
    for_each_option(d_opts, [&](const char* name, const auto& member) {
        using T = std::decay_t<decltype(member)>;
        if constexpr (std::is_constructible_v<option_value, T> ||
                      std::is_same_v<T, defaulted_flag>) {
            text << " " << name << "=" << member;
        } else if constexpr (std::is_same_v<T, std::optional<double>> ||
                             std::is_same_v<T, std::optional<std::int64_t>>) {
            text << " " << name << "=" << (member ? double(*member) : NAN);
        }
    });
    return text.str();
}

testing::AssertionResult trial::matches(sample_type out, int scale)
{
    if (d_op.elementwise()) {
        scale = 0;
    }
    if (d_opts.order == 1 && is_complex(d_op.dtype) && !is_float(out)) {
        out = d_op.finest_out(); // such a sum has no integer output
    }
    const bool db = d_op.takes("db") && is_float(out) && d_random() % 3 == 0;
    const reducer reduction = make(out, scale, db);
    if (reduction.items_for(d_shape.windows) != d_shape.items() ||
        reduction.windows_in(d_shape.items()) != d_shape.windows ||
        reduction.windows_in(d_shape.items() - 1) != d_shape.windows - 1) {
        return testing::AssertionFailure() << describe() << " miscounts its items";
    }
    alignment offsets;
    if (d_random() % 3 != 0) {
        offsets = {{d_random() % 17, d_random() % 17}, d_random() % 17};
    }
    const auto results = execute(d_where, reduction, d_raw, d_shape.windows, offsets);

    return compare(reduction.ports(), results, out, scale, db)
           << " at offsets " << offsets.inputs[0] << "," << offsets.inputs[1] << ","
           << offsets.outputs;
}

testing::AssertionResult trial::matches_in_flowgraph(std::int64_t batch_bytes)
{
    options opts;
    static_cast<reduction_options&>(opts) = d_opts;
    opts.out = d_op.elementwise() ? "" : name_of(d_op.finest_out());
    opts.backend = d_where == backend::gpu ? "cuda" : "cpu";
    opts.batch_bytes = batch_bytes;
    const block_results got = run_as_block(d_op.block, d_shape.window, opts, d_raw);
    return compare(got.ports, got.bytes, d_op.finest_out(), 0, false);
}

testing::AssertionResult trial::compare(const std::vector<port_info>& ports,
                                        const std::vector<byte_vector>& results, sample_type out,
                                        int scale, bool db) const
{
    std::string wrong;
    if (ports.size() != d_truths.size() || ports.front().type != out) {
        wrong = "the ports are not those of the variant";
    }
    for (std::size_t port = 0; port < ports.size() && wrong.empty(); ++port) {
        const port_kind kind = d_op.info().ports[port].kind;
        const bool is_own = kind == port_kind::position || kind == port_kind::level;
        const sample_type type = kind == port_kind::position ? sample_type::s64
                                 : kind == port_kind::level  ? ports[port].type
                                 : port == 0                 ? out
                                                             : part_of(out);
        wrong = first_wrong(d_truths[port], results[port], type, is_own ? 0 : scale, db);
        if (!wrong.empty()) {
            wrong.insert(0, "port " + ports[port].name + ": ");
        }
    }
    if (wrong.empty()) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << describe() << " out=" << name_of(out)
                                       << " scale=" << scale << " db=" << db << "\n  " << wrong;
}

/// Puts the first result near the top of an integer type, where some saturate and most do not.
int trial::scale_that_fits(sample_type out)
{
    const long double first = d_truths.front().front().value();
    if (is_float(out) || !std::isnormal(first) || d_random() % 3 == 0) {
        return static_cast<int>(d_random() % 4) - 1;
    }
    const int bits = 8 * static_cast<int>(size_of(part_of(out)));
    const int scale = std::ilogb(first) - bits + 2 + static_cast<int>(d_random() % 4);
    return std::clamp(scale, -largest_scale, largest_scale);
}

testing::AssertionResult trial::matches()
{
    testing::AssertionResult finest = matches(d_op.finest_out(), 0);
    if (!finest || d_op.outs.size() == 1) {
        return finest;
    }
    const sample_type out = d_op.outs[d_random() % d_op.outs.size()];
    return matches(out, scale_that_fits(out));
}

} // namespace gr::cureduce::test

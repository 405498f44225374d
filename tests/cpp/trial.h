// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "as_block.h"
#include "oracle.h"

#include <gnuradio/cureduce/catalog.h>
#include <gtest/gtest.h>

namespace gr::cureduce::test {

/// The first value that the contract does not allow, described; empty if there is none.
std::string first_wrong(const std::vector<truth>& truths, const byte_vector& bytes,
                        sample_type type, int scale, bool db);

/// The entries of variants() that differ only in `out`, with the options that change the loop.
struct operation {
    std::string block;
    sample_type dtype;
    std::optional<sample_type> dtype_b;
    std::vector<sample_type> outs;
    bool normalize = false;
    bool indices = false;

    const reduction_info& info() const;
    bool takes(const std::string& option) const { return info().find(option) != nullptr; }
    bool elementwise() const { return !takes("window"); }
    /// The output type that hides least.
    sample_type finest_out() const;
};

/// Every block in variants() whose only size is its window, and that gives no matrix.
std::vector<std::string> reducer_blocks();
std::vector<operation> operations_of(const std::string& block);

struct shape {
    std::uint64_t window;
    std::uint64_t windows = 1;
    std::int64_t vlen = 1;
    bool per_bin = true;
    std::uint64_t hop = 0; ///< 0 leaves it unset
    bool partial = false;
    std::uint64_t lag = 0;
    std::int64_t bins = 0; ///< of a histogram; 0 picks a few

    std::uint64_t items() const
    {
        const std::uint64_t step = hop > 0 ? hop : window;
        return lag + (partial ? step : window) + (windows - 1) * step;
    }
};

/// Windows that start `hop` apart.
inline shape hopping(std::uint64_t window, std::uint64_t hop, std::uint64_t windows,
                     std::int64_t vlen = 1, bool partial = false)
{
    return {window, windows, vlen, true, hop, partial};
}

/// Random inputs and options for an operation, with their true results.
class trial
{
public:
    /// An elementwise operation takes the same number of items, in windows of 1.
    trial(backend where, operation op, shape size, pattern kind, random_bits& random);

    /// Changes the inputs, and works the truth out again.
    void edit(const std::function<void(std::vector<samples>&)>& change);

    /// Runs with one output type and scale, at a random alignment, and compares every value.
    testing::AssertionResult matches(sample_type out, int scale);
    /// Does so for the finest output type, and for a random one at a scale that suits it.
    testing::AssertionResult matches();

    /// The same through a block in a flowgraph.
    testing::AssertionResult matches_in_flowgraph(std::int64_t batch_bytes = 4096);

    reducer make(sample_type out, int scale = 0, bool db = false) const;
    const std::vector<raw_input>& inputs() const { return d_raw; }
    std::uint64_t windows() const { return d_shape.windows; }
    std::string describe() const;

private:
    void choose_own_options();
    void choose_clip_levels();
    void choose_bins();
    void solve();
    testing::AssertionResult compare(const std::vector<port_info>& ports,
                                     const std::vector<byte_vector>& results, sample_type out,
                                     int scale, bool db) const;
    int scale_that_fits(sample_type out);

    backend d_where;
    operation d_op;
    shape d_shape;
    pattern d_kind;
    random_bits& d_random;
    reduction_options d_opts;
    std::vector<samples> d_inputs;
    std::vector<raw_input> d_raw;
    port_truths d_truths;
};

/// A test of one block on one backend.
class block_test : public testing::TestWithParam<std::tuple<backend, std::string>>
{
protected:
    void SetUp() override { require(where()); }

    static backend where() { return std::get<0>(GetParam()); }
    static std::vector<operation> operations() { return operations_of(std::get<1>(GetParam())); }

    trial make_trial(const operation& op, shape size, pattern kind)
    {
        // Elementwise blocks have no tiles, and a result for every sample makes the oracle slow.
        if (op.elementwise() && size.window * size.windows * size.vlen > 4096) {
            size.window =
                1 + d_random() % std::max<std::uint64_t>(1, 4096 / size.windows / size.vlen);
        }
        return {where(), op, size, kind, d_random};
    }
    /// Every other trial has full-range data, in which any sample lost or doubled shows.
    trial make_trial(const operation& op, const shape& size)
    {
        const std::size_t choice = d_random() % (2 * all_patterns.size());
        return make_trial(
            op, size, choice < all_patterns.size() ? all_patterns[choice] : pattern::full_range);
    }

    /// The same on every run; --gtest_random_seed=N explores other data.
    random_bits d_random{static_cast<std::uint64_t>(testing::GTEST_FLAG(random_seed))};
};

inline auto on(backend where, const std::vector<std::string>& blocks = reducer_blocks())
{
    return testing::Combine(testing::Values(where), testing::ValuesIn(blocks));
}

inline std::string block_name(const testing::TestParamInfo<block_test::ParamType>& info)
{
    return std::get<1>(info.param);
}

} // namespace gr::cureduce::test

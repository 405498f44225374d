// SPDX-License-Identifier: GPL-3.0-or-later
// Flowgraphs that only C++ can build.
#include "backend.h"

#include <gnuradio/blocks/vector_sink.h>
#include <gnuradio/cureduce/blocks.h>
#include <gnuradio/host_buffer.h>
#include <gnuradio/sync_block.h>
#include <gnuradio/top_block.h>
#include <gtest/gtest.h>

#include <future>

namespace gr::cureduce::test {
namespace {

std::int32_t sample_at(std::uint64_t index) { return static_cast<std::int32_t>(index % 251) - 100; }

/// Writes sample_at() into a buffer of a chosen kind, in uneven pieces.
class ramp_source : public gr::sync_block
{
public:
    ramp_source(std::uint64_t count, gr::buffer_type buffer)
        : gr::sync_block("ramp_source", gr::io_signature::make(0, 0, 0),
                         gr::io_signature::make(1, 1, sizeof(std::int32_t), buffer)),
          d_count(count)
    {
    }

    int work(int room, gr_vector_const_void_star&, gr_vector_void_star& outputs) override
    {
        const std::uint64_t first = nitems_written(0);
        const auto count = std::min<std::uint64_t>(
            {static_cast<std::uint64_t>(room), 1 + d_random() % 5000, d_count - first});
        for (std::uint64_t i = 0; i < count; ++i) {
            static_cast<std::int32_t*>(outputs[0])[i] = sample_at(first + i);
        }
        return count == 0 ? WORK_DONE : static_cast<int>(count);
    }

private:
    std::uint64_t d_count;
    random_bits d_random{11};
};

class Flowgraph : public testing::TestWithParam<backend>
{
protected:
    void SetUp() override { require(GetParam()); }

    static bool on_gpu() { return GetParam() == backend::gpu; }

    /// Sums a ramp through a buffer, checks every window, and gives the block's statistics.
    static statistics check_sums(gr::buffer_type buffer, std::uint64_t window)
    {
        constexpr std::uint64_t count = 1'000'003;
        options opts;
        opts.dtype = "s32";
        opts.out = "s32";
        opts.backend = on_gpu() ? "cuda" : "cpu";
        opts.batch_bytes = 1 << 17;
        const auto block = sum::make(window, opts);
        const auto sink = gr::blocks::vector_sink_i::make();
        const auto graph = gr::make_top_block("sums");
        graph->connect(gnuradio::make_block_sptr<ramp_source>(count, buffer), 0, block, 0);
        graph->connect(block, 0, sink, 0);

        graph->start();
        auto ended = std::async(std::launch::async, [&] { graph->wait(); });
        if (ended.wait_for(std::chrono::seconds(60)) == std::future_status::timeout) {
            ADD_FAILURE() << "the flowgraph hangs at window " << window;
            graph->stop();
        }
        ended.get();

        std::vector<std::int32_t> expected(count / window);
        for (std::uint64_t i = 0; i < expected.size() * window; ++i) {
            expected[i / window] += sample_at(i);
        }
        EXPECT_TRUE(sink->data() == expected) << "window " << window;
        EXPECT_EQ(block->last().value().real(), expected.back());
        EXPECT_EQ(block->stats().dropped_items, count % window);
        EXPECT_EQ(block->error(), "");
        return block->stats();
    }
};

TEST_P(Flowgraph, ASingleMappedUpstreamBufferIsStaged)
{
    for (const std::uint64_t window : {1, 7, 1024, 100'003}) {
        const statistics stats = check_sums(gr::host_buffer::type, window);
        EXPECT_EQ(stats.transfer, on_gpu() ? "staged" : "none");
        EXPECT_EQ(stats.gpu_batches > 0, on_gpu());
    }
}

TEST_P(Flowgraph, AnOrdinaryUpstreamBufferIsPinnedInPlace)
{
    EXPECT_EQ(check_sums(gr::buffer_double_mapped::type, 1000).transfer,
              on_gpu() ? "in_place" : "none");
}

INSTANTIATE_TEST_SUITE_P(Cpu, Flowgraph, testing::Values(backend::cpu));
INSTANTIATE_TEST_SUITE_P(Gpu, Flowgraph, testing::Values(backend::gpu));

TEST(CpuMake, KeywordsAreCheckedAsOptionsAre)
{
    const auto make = [](keywords given) {
        given.emplace("backend", std::string("cpu"));
        return block::make("stddev", given);
    };
    const block::sptr made = make({{"window", 2.4e6 * 0.07}, {"max_latency", 1}, {"db", false}});
    EXPECT_EQ(made->window(), 168'000U);
    made->set("window", 9);
    EXPECT_EQ(made->window(), 9U);
    EXPECT_THROW(made->set("ddof", 0), std::invalid_argument);
    for (const keywords& bad : std::vector<keywords>{{},
                                                     {{"window", 2.5}},
                                                     {{"window", true}},
                                                     {{"window", 8}, {"widnow", 8}},
                                                     {{"window", 8}, {"db", true}},
                                                     {{"window", 8}, {"ddof", option_value()}},
                                                     {{"window", 8}, {"tail", 3}}}) {
        EXPECT_THROW(make(bad), std::invalid_argument);
    }
}

TEST(CpuMake, EachBlockHasItsOwnInputsAndPorts)
{
    options cpu;
    cpu.backend = "cpu";
    const std::vector<std::tuple<block::sptr, int, std::string>> blocks{
        {sum::make(4, cpu), 1, "sum"},
        {mean::make(4, cpu), 1, "mean"},
        {stddev::make(4, cpu), 1, "stddev"},
        {mean_stddev::make(4, cpu), 1, "stddev"},
        {dot_product::make(4, cpu), 2, "dot"},
        {relative_error::make(4, cpu), 2, "relative_error"},
        {power::make(4, cpu), 1, "power"},
        {min_max::make(4, cpu), 1, "max"},
        {clip_count::make(4, cpu), 1, "count_clipped"},
        {evm::make(4, cpu), 2, "evm"},
        {min_every::make(cpu), 2, "min"},
        {max_every::make(cpu), 2, "max"},
        {correlate::make({{1, -1}}, 4, cpu), 1, "phase"},
        {covariance::make(4, cpu), 2, "matrix"},
        {cross_spectrum::make(16, 4, cpu), 2, "matrix"},
        {spectrum::make(16, 4, cpu), 1, "min"}};
    for (const auto& [made, inputs, last_port] : blocks) {
        EXPECT_EQ(made->input_signature()->min_streams(), inputs) << made->name();
        EXPECT_EQ(made->ports().back().name, last_port) << made->name();
        EXPECT_TRUE(std::isnan(made->last().value().real())) << made->name();
    }
}

} // namespace
} // namespace gr::cureduce::test

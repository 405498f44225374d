// SPDX-License-Identifier: GPL-3.0-or-later
// What reducer.h promises beyond the numbers.
#include "trial.h"

#include <future>

#ifdef CUREDUCE_TEST_CUDA
#include <cuda_runtime_api.h>
#endif

namespace gr::cureduce::test {
namespace {

operation find_operation(const std::string& block, sample_type dtype, bool indices = false)
{
    for (const operation& op : operations_of(block)) {
        if (op.dtype == dtype && op.indices == indices) {
            return op;
        }
    }
    throw std::logic_error(block + " does not take " + name_of(dtype));
}

class Reducer : public testing::TestWithParam<backend>
{
protected:
    void SetUp() override { require(GetParam()); }

    trial make_trial(const operation& op, const shape& size)
    {
        return {GetParam(), op, size, pattern::full_range, d_random};
    }

    random_bits d_random{7};
};

TEST_P(Reducer, ANullOutputLeavesTheOthersAsTheyWere)
{
    for (const operation& op : {find_operation("mean_stddev", sample_type::fc32),
                                find_operation("min_max", sample_type::s16, true)}) {
        for (const shape size : {shape{5, 9}, shape{100'000, 2}, shape{40, 2, 6}}) {
            const trial data = make_trial(op, size);
            const reducer reduction = data.make(op.finest_out());
            const auto all = execute(GetParam(), reduction, data.inputs(), size.windows);
            for (std::size_t port = 0; port < all.size(); ++port) {
                const auto one =
                    execute(GetParam(), reduction, data.inputs(), size.windows, {}, 1U << port);
                EXPECT_EQ(one[port], all[port]) << data.describe() << " port=" << port;
            }
        }
    }
}

TEST_P(Reducer, ElementwiseMayWriteOverAnInput)
{
    for (const char* block : {"min_every", "max_every"}) {
        for (const operation& op : operations_of(block)) {
            const trial data = make_trial(op, {10'007});
            const reducer reduction = data.make(op.dtype);
            const auto expected = execute(GetParam(), reduction, data.inputs(), data.windows());
            for (const std::size_t target : {0, 1}) {
                const std::array in{memory(GetParam(), data.inputs()[0].bytes),
                                    memory(GetParam(), data.inputs()[1].bytes)};
                launch(GetParam(), reduction, {in[0].data(), in[1].data()}, {in[target].data()},
                       data.windows());
                EXPECT_TRUE(in[target].read() == expected[0]) << data.describe();
            }
        }
    }
}

TEST_P(Reducer, ElementwiseOverALongStream)
{
    EXPECT_TRUE(make_trial(find_operation("min_every", sample_type::u8), {300'007}).matches());
    EXPECT_TRUE(make_trial(find_operation("max_every", sample_type::f64), {300'007}).matches());
}

TEST_P(Reducer, APeakAtEachPositionAcrossATileEdgeIsFound)
{
    const operation op = find_operation("min_max", sample_type::f32, true);
    std::vector<std::size_t> places{0, 40'000, 65'535};
    for (std::size_t edge = 4; edge < 65'536; edge *= 2) {
        places.insert(places.end(), {edge - 1, edge, edge + 1});
    }
    trial peaks(GetParam(), op, {65'536, places.size()}, pattern::small, d_random);
    peaks.edit([&](std::vector<samples>& inputs) {
        for (std::size_t window = 0; window < places.size(); ++window) {
            inputs[0].units[window * 65'536 + places[window]] = 100;
            inputs[0].units[window * 65'536 + (places[window] ^ 1U)] = -100;
        }
    });
    EXPECT_TRUE(peaks.matches());
}

TEST_P(Reducer, ThreadsMayShareOne)
{
    const trial data = make_trial(find_operation("mean_stddev", sample_type::f32), {70'001, 3});
    const reducer reduction = data.make(sample_type::f64);
    const auto run = [&, where = GetParam()] {
        return execute(where, reduction, data.inputs(), 3);
    };
    std::array<std::future<std::vector<byte_vector>>, 8> runs;
    for (auto& each : runs) {
        each = std::async(std::launch::async, run);
    }
    const auto expected = run();
    for (auto& each : runs) {
        EXPECT_EQ(each.get(), expected);
    }
}

TEST_P(Reducer, NoWindowsWritesNothing)
{
    const byte_vector blank(64, std::byte{1});
    const memory in(GetParam(), blank);
    const memory out(GetParam(), blank);
    launch(GetParam(), reducer("sum", 4), {in.data()}, {out.data()}, 0);
    EXPECT_EQ(out.read(), blank);
}

TEST_P(Reducer, AMissingOrMisalignedPointerIsRefused)
{
    const reducer dot("dot_product", 4);
    const memory buffer(GetParam(), byte_vector(256));
    std::byte* const good = buffer.data();
    const auto run = [&](const reducer::inputs& in, void* out) {
        launch(GetParam(), dot, {in[0], in[1]}, {out}, 1);
    };
    EXPECT_NO_THROW(run({good, good}, good + 128));
    EXPECT_THROW(run({nullptr, good}, good + 128), std::invalid_argument);
    EXPECT_THROW(run({good, nullptr}, good + 128), std::invalid_argument);
    EXPECT_THROW(run({good + 1, good}, good + 128), std::invalid_argument);
    EXPECT_THROW(run({good, good + 2}, good + 128), std::invalid_argument);
    EXPECT_THROW(run({good, good}, good + 129), std::invalid_argument);
}

INSTANTIATE_TEST_SUITE_P(Cpu, Reducer, testing::Values(backend::cpu));
INSTANTIATE_TEST_SUITE_P(Gpu, Reducer, testing::Values(backend::gpu));

TEST(CpuReducerArguments, BadOnesAreRefused)
{
    EXPECT_THROW(reducer("median", 4), std::invalid_argument);
    EXPECT_THROW(reducer("spectrum", 4), std::invalid_argument);
    EXPECT_THROW(reducer("sum", 0), std::invalid_argument);
    EXPECT_THROW(reducer("sum", (1ULL << 40U) + 1), std::invalid_argument);
    EXPECT_THROW(reducer("stddev", 1), std::invalid_argument);
    EXPECT_THROW(reducer("min_every", 2), std::invalid_argument);
    reduction_options conjugated;
    conjugated.conjugate = true;
    EXPECT_THROW(reducer("sum", 4, conjugated), std::invalid_argument);
}

TEST(CpuReducerArguments, ShortWindowsNeedNoScratchMemory)
{
    EXPECT_EQ(reducer("mean_stddev", 256).scratch_bytes(1'000'000), 0U);
}

TEST(CpuReducerArguments, ScratchMemoryForManyWindowsServesFewer)
{
    reduction_options shorts;
    shorts.dtype = "s16";
    for (const std::uint64_t window : {40'000, 65'536, 300'001}) {
        const reducer sum("sum", window, shorts);
        ASSERT_GT(sum.scratch_bytes(1), 0U);
        for (std::uint64_t windows = 1; windows < 100; ++windows) {
            ASSERT_LE(sum.scratch_bytes(windows), sum.scratch_bytes(windows + 1)) << window;
        }
    }
}

#ifdef CUREDUCE_TEST_CUDA
class GpuStream : public testing::Test
{
protected:
    void SetUp() override { require(backend::gpu); }
};

TEST_F(GpuStream, AGraphCanCaptureARun)
{
    random_bits random(3);
    const trial data(backend::gpu, find_operation("sum", sample_type::f32), {300'001, 2},
                     pattern::full_range, random);
    const reducer reduction = data.make(sample_type::f64);
    const auto expected = execute(backend::gpu, reduction, data.inputs(), 2);
    const byte_vector blank(expected[0].size());
    const memory in(backend::gpu, data.inputs()[0].bytes);
    const memory out(backend::gpu, blank);
    const memory scratch(backend::gpu, reduction.scratch_bytes(2), 16);

    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t runnable = nullptr;
    ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
    ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    reduction.run({in.data()}, {out.data()}, 2, scratch.data(), stream);
    ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    EXPECT_EQ(out.read(), blank) << "work went to another stream";

    ASSERT_EQ(cudaGraphInstantiateWithFlags(&runnable, graph, 0), cudaSuccess);
    for (int replay = 0; replay < 2; ++replay) {
        ASSERT_EQ(cudaGraphLaunch(runnable, stream), cudaSuccess);
        ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
        EXPECT_EQ(out.read(), expected[0]);
    }
    cudaGraphExecDestroy(runnable);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
}

template <class Number>
byte_vector bytes_of(const std::vector<Number>& numbers)
{
    const auto* first = reinterpret_cast<const std::byte*>(numbers.data());
    return {first, first + numbers.size() * sizeof(Number)};
}

TEST_F(GpuStream, AWindowOfOneLongTileGoesWithoutScratchMemory)
{
    reduction_options shorts;
    shorts.dtype = "s16";
    const memory in(backend::gpu, bytes_of(std::vector<std::int16_t>(1U << 16U, 3)));
    const memory out(backend::gpu, 4);
    launch(backend::gpu, reducer("sum", 1U << 16U, shorts), {in.data()}, {out.data()}, 1);
    EXPECT_EQ(out.read(), bytes_of<float>({3 << 16}));
}

TEST_F(GpuStream, EachRunSeesWhatTheOneBeforeItWrote)
{
    constexpr std::size_t samples = 1U << 16U, rounds = 200;
    std::vector<float> levels, expected;
    for (std::size_t round = 1; round <= rounds; ++round) {
        levels.insert(levels.end(), samples, float(round));
        expected.push_back(float(round));
    }
    const memory in(backend::gpu, bytes_of(levels));
    const memory held(backend::gpu, byte_vector(samples * sizeof(float)));
    const memory means(backend::gpu, rounds * sizeof(float));
    const reducer greatest("max_every", 1), mean("mean", samples);
    const memory scratch(backend::gpu, mean.scratch_bytes(), 16);
    // A long job first, so that all of these are queued by the time that they may start.
    const memory bulk(backend::gpu, byte_vector(256U << 20U));
    for (int i = 0; i < 40; ++i) {
        greatest.run({bulk.data(), bulk.data()}, {bulk.data()}, 64U << 20U, nullptr);
    }
    for (std::size_t round = 0; round < rounds; ++round) {
        greatest.run({in.data() + round * samples * sizeof(float), held.data()}, {held.data()},
                     samples, nullptr);
        mean.run({held.data()}, {means.data() + round * sizeof(float)}, 1, scratch.data());
    }
    EXPECT_EQ(means.read(), bytes_of(expected));
}

TEST_F(GpuStream, MissingScratchMemoryIsRefused)
{
    const reducer sum("sum", 1U << 20U);
    ASSERT_GT(sum.scratch_bytes(), 0U);
    const memory in(backend::gpu, 4U << 20U);
    const memory out(backend::gpu, 4);
    EXPECT_THROW(sum.run({in.data()}, {out.data()}, 1, nullptr), std::invalid_argument);
}
#endif

#if defined(__x86_64__) && !defined(__FMA__) && !defined(CUREDUCE_SANITIZED)
TEST(CpuDispatch, OnlyTheBaselineRoundsEachProduct)
{
    // The second product's last term, 2^-60, survives only a fused multiply and add.
    std::vector<double> a(1024), b(1024);
    a[0] = -1;
    b[0] = 1 + 0x1p-29;
    a[64] = b[64] = 1 + 0x1p-30;
    reduction_options opts;
    opts.dtype = "f64";
    double dot = -1;
    reducer("dot_product", a.size(), opts).run_on_host({a.data(), b.data()}, {&dot});
    const bool fused = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                       !std::getenv("CUREDUCE_CPU_BASELINE");
    EXPECT_EQ(dot, fused ? 0x1p-60 : 0);
}
#endif

} // namespace
} // namespace gr::cureduce::test

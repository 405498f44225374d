// SPDX-License-Identifier: GPL-3.0-or-later

// Real flowgraphs in which CUDA fails.

#include "gpu_fixture.h"
#include "lib/backend/cuda/call.h"
#include "thresholds.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <gnuradio/blocks/message_debug.h>
#include <gnuradio/blocks/vector_sink.h>
#include <gnuradio/blocks/vector_source.h>
#include <gnuradio/cureduce/blocks.h>
#include <gnuradio/top_block.h>
#include <gtest/gtest.h>

#include <atomic>
#include <map>
#include <random>
#include <thread>

void kill_cuda_context();

namespace gr::cureduce {
namespace {

class injecting
{
public:
    explicit injecting(cuda::fault_injector injector)
    {
        cuda::set_fault_injector(std::move(injector));
    }
    ~injecting() { cuda::set_fault_injector(nullptr); }
};

cuda::fault_injector failing(const std::string& function, cudaError_t status)
{
    return [=](const char* call) { return std::string(call).rfind(function, 0) == 0 ? status : 0; };
}

#define EXPECT_SAYS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

std::string refusal(const options& opts)
{
    try {
        sum::make(8, opts);
    } catch (const std::exception& failure) {
        return failure.what();
    }
    return "";
}

options on(const char* backend)
{
    options opts;
    opts.backend = backend;
    opts.batch_bytes = 128 << 10;
    return opts;
}

TEST(StartUp, EachFailureHasItsCauseAndCure)
{
    const std::pair<cudaError_t, const char*> cases[] = {
        {cudaErrorInsufficientDriver, "NVIDIA driver"},
        {cudaErrorNoDevice, "CUDA_VISIBLE_DEVICES"},
        {cudaErrorNoKernelImageForDevice, "no kernel for this card; build it again"},
        {cudaErrorInitializationError, "after a fork"},
        {cudaErrorUnsupportedPtxVersion, "update the driver"}};
    for (const auto& [status, words] : cases) {
        const injecting fault(failing("cudaGetDeviceCount", status));
        EXPECT_SAYS(refusal(on("cuda")), words);
        EXPECT_SAYS(auto_backend().reason, words);
        EXPECT_EQ(sum::make(8, on("auto"))->backend(), "cpu");
    }
}

using test::job;

struct outcome {
    std::vector<float> results;
    statistics stats;
    std::string backend;
    std::string error;
};

constexpr std::size_t usual_length = 200'000;

/// Small whole numbers, so that both backends sum them to the same bits.
std::vector<float> signal(std::size_t length = usual_length)
{
    std::minstd_rand random(3);
    std::vector<float> values(length);
    for (float& x : values)
        x = float(random() % 200) - 100;
    return values;
}

outcome run(const job& work, const char* backend, std::size_t length = usual_length)
{
    options opts = on(backend);
    work.adjust(opts);
    block::sptr reducing;
    try {
        reducing = block::make(work.name, work.window, opts, work.fft_size);
    } catch (const std::runtime_error& failure) {
        return {{}, {}, "", failure.what()};
    }
    const auto graph = make_top_block("faults");
    const auto floats_in = [](const io_signature::sptr& ports) {
        return ports->sizeof_stream_item(0) / sizeof(float);
    };
    for (int port = 0; port < reducing->input_signature()->min_streams(); ++port) {
        std::vector<float> samples = signal(length);
        samples.resize(length - length % floats_in(reducing->input_signature()));
        std::rotate(samples.begin(), samples.begin() + std::ptrdiff_t(2) * port, samples.end());
        graph->connect(
            blocks::vector_source_f::make(samples, false, floats_in(reducing->input_signature())),
            0, reducing, port);
    }
    const auto sink = blocks::vector_sink_f::make(floats_in(reducing->output_signature()));
    graph->connect(reducing, 0, sink, 0);
    graph->run();
    return {sink->data(), reducing->stats(), reducing->backend(), reducing->error()};
}

void expect_start_of(const std::vector<float>& all, const std::vector<float>& got, const job& work)
{
    ASSERT_LE(got.size(), all.size());
    for (std::size_t i = 0; i < got.size(); ++i)
        ASSERT_NEAR(got[i], all[i], std::max(std::abs(all[i]), work.least_level) * work.tolerance)
            << "result " << i;
}

const job jobs[] = {
    {"sum", 50'001, [](options& o) { o.tail = "emit"; }},
    {"sum", 1000, [](options& o) { o.transfer = "staged"; }},
    {"dot_product", 1000, [](options& o) { o.taps = tap_list(1000, 2); }},
    {"spectrum", 20, [](options&) {}, 256, 1e-4},
    {"spectrum", 50, [](options&) {}, 100, 1e-4},
    {"sum", 9001, [](options& o) { o.hop = 1; }},
    {"sum", 2048, [](options& o) { o.hop = 512; }},
    {"dot_product", 48, [](options& o) { o.hop = 7, o.lag = 16; }},
    {"correlate", 50'001,
     [](options& o) {
         o.dtype = "f32", o.templates = template_list{{1, 2, -3, 4, 1, -5}};
     },
     0, 1e-4},
    {"spectrum", 20, [](options& o) { o.overlap = 0.5, o.taps_per_bin = 3, o.dtype = "f32"; }, 256,
     1e-4},
    {"covariance", 50'001, [](options& o) { o.dtype = "f32", o.inputs = 3, o.tail = "emit"; }, 0,
     1e-6, 3000},
    {"cross_spectrum", 300, [](options& o) { o.taps_per_bin = 2, o.cumulative = true; }, 100, 1e-4,
     10},
    {"zero_crossings", 5001, [](options& o) { o.dtype = "f32"; }},
    {"histogram", 50'001, [](options& o) { o.dtype = "f32", o.bins = 8, o.cumulative = true; }},
    {"detect", 2, [](options& o) { o.history = 128; }, 256, 0.2},
    {"correlate", 5001,
     [](options& o) {
         o.dtype = "f32", o.templates = template_list{{1, 2, -3, 4, 1, -5}}, o.dwells = 3;
     },
     0, 1e-4},
    {"cross_correlate", 70'001, [](options& o) { o.dtype = "f32", o.lags = 9, o.tail = "emit"; }, 0,
     1e-4},
    {"cross_correlate", 16'000,
     [](options& o) {
         o.dtype = "f32", o.lags = 9, o.dopplers = 2, o.clutter = {0, 3};
     },
     0, 1e-3},
};

/// Runs each job with the first, and then the third, use of each of its call sites failing, and
/// calls `check(right, got)`. How often a block waits or polls depends on timing, so a fault
/// may not come about; each site must have failed in some run.
template <class Check>
void for_each_fault(const char* backend, Check check)
{
    std::map<std::string, int> failures;
    for (const job& work : jobs) {
        std::map<std::string, int> uses;
        {
            const injecting watch([&](const char* call) { return ++uses[call], 0; });
            ASSERT_GT(run(work, "cuda").stats.gpu_batches, 3U);
        }
        const outcome right = run(work, "cpu");
        for (const auto& site : uses) {
            for (int use = 1; use <= std::min(site.second, 3); use += 2) {
                SCOPED_TRACE(testing::Message()
                             << work.name << ": use " << use << " of " << site.first);
                int left = use;
                const injecting fault([&](const char* call) {
                    return call == site.first && --left == 0 ? cudaErrorLaunchFailure : cudaSuccess;
                });
                const outcome got = run(work, backend);
                failures[site.first] += left <= 0;
                expect_start_of(right.results, got.results, work);
                if (left <= 0)
                    check(right, got);
            }
        }
    }
    EXPECT_GE(failures.size(), 25U);
    // Whether a block polls at all depends on timing, so a stream of one batch has its own test.
    failures.erase("cudaStreamQuery");
    for (const auto& site : failures)
        EXPECT_GT(site.second, 0) << site.first;
}

/// Staging is the answer to an upstream buffer that cannot be pinned.
bool survived_by_staging(const outcome& got)
{
    return got.backend == "cuda" && got.error.empty() && got.stats.transfer == "staged";
}

TEST_F(Gpu, AutoGoesOnWithTheCpuAfterAnyCallFails)
{
    for_each_fault("auto", [](const outcome& right, const outcome& got) {
        EXPECT_EQ(got.error, "");
        EXPECT_EQ(got.results.size(), right.results.size());
        EXPECT_TRUE(got.backend == "cpu" || survived_by_staging(got));
        EXPECT_LE(got.stats.fallbacks, 1U);
        EXPECT_GE(got.stats.fallbacks, got.backend == "cpu" && got.stats.gpu_batches > 0);
    });
}

TEST_F(Gpu, CudaEndsItsChainWithTheCauseAfterAnyCallFails)
{
    for_each_fault("cuda", [](const outcome&, const outcome& got) {
        if (!survived_by_staging(got)) {
            EXPECT_SAYS(got.error, "cudaErrorLaunchFailure");
        }
    });
}

class GpuThreshold : public Gpu, public testing::WithParamInterface<test::threshold_job>
{
};

TEST_P(GpuThreshold, GivesTheCpusResultsWhereverItFails)
{
    const test::threshold_job& work = GetParam();
    const outcome right = run(work, "cpu", work.samples);
    const auto expect_right = [&](const outcome& got, std::uint64_t fallbacks) {
        EXPECT_EQ(got.stats.fallbacks, fallbacks);
        EXPECT_EQ(got.results.size(), right.results.size());
        expect_start_of(right.results, got.results, work);
    };
    ASSERT_FALSE(right.results.empty());
    expect_right(run(work, "cuda", work.samples), 0);

    const std::vector<std::string> launches{"cudaLaunchKernel"};
    const std::vector<std::string> waits{"cudaEventSynchronize", "cudaStreamQuery"};
    for (const auto& sites : {launches, waits}) {
        for (const int use : {1, 2, 5}) {
            SCOPED_TRACE(testing::Message() << "use " << use << " of " << sites[0]);
            int left = use;
            const injecting fault([&](const char* call) {
                const auto is_called = [&](const std::string& site) {
                    return std::string(call).rfind(site, 0) == 0;
                };
                const bool counts = std::any_of(sites.begin(), sites.end(), is_called);
                return counts && --left == 0 ? cudaErrorLaunchFailure : cudaSuccess;
            });
            const outcome got = run(work, "auto", work.samples);
            EXPECT_TRUE(use > 1 || left <= 0);
            expect_right(got, left <= 0);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Gpu, GpuThreshold, testing::ValuesIn(test::threshold_jobs()),
                         testing::PrintToStringParamName());

TEST_F(Gpu, ALoneBatchSurvivesAFailedPoll)
{
    const job once{"sum", 8, [](options& o) { o.batch_bytes = 4 << 20; }};
    const injecting fault(failing("cudaStreamQuery", cudaErrorLaunchFailure));
    const outcome got = run(once, "auto");
    EXPECT_EQ(got.results, run(once, "cpu").results);
    EXPECT_EQ(got.stats.fallbacks, 1U);
}

/// The start of each box in a stream of ten tones, with a fallback count at the end.
std::vector<double> box_starts(const char* backend)
{
    std::vector<float> samples = signal(1'000'000);
    for (std::size_t i = 0; i < samples.size(); ++i)
        samples[i] += i % 100'000 / 20'000 == 2 ? float(100 * std::sin(double(i))) : 0;
    options opts = on(backend);
    opts.dtype = "f32", opts.history = 256;
    const auto graph = make_top_block("boxes");
    const block::sptr detector = block::make("detect", 4, opts, 256);
    const auto store = blocks::message_debug::make();
    graph->connect(blocks::vector_source_f::make(samples), 0, detector, 0);
    graph->msg_connect(detector, "detection", store, "store");
    graph->run();
    std::vector<double> starts(store->num_messages());
    for (std::size_t i = 0; i < starts.size(); ++i)
        starts[i] =
            pmt::to_double(pmt::dict_ref(store->get_message(i), pmt::mp("offset"), pmt::PMT_NIL));
    starts.push_back(double(detector->stats().fallbacks));
    return starts;
}

TEST_F(Gpu, ATakeoverLosesAndDoublesNoBox)
{
    for (const int use : {3, 10, 17, 30, 45}) {
        int left = use;
        const injecting fault([&](const char* call) {
            return std::string(call) == "cudaLaunchKernel" && --left == 0 ? cudaErrorLaunchFailure
                                                                          : cudaSuccess;
        });
        const std::vector<double> starts = box_starts("auto");
        ASSERT_EQ(starts.size(), 11U) << "launch " << use;
        for (std::size_t i = 0; i < 10; ++i)
            EXPECT_NEAR(starts[i], 40'000 + 100'000 * double(i), 1500);
        EXPECT_EQ(starts.back(), 1);
    }
}

/// Three sums of one stream, whose values round differently on the two backends.
std::vector<outcome> run_readers()
{
    std::vector<float> samples = signal();
    for (std::size_t i = 0; i < samples.size(); ++i)
        samples[i] = std::ldexp(samples[i], int(i % 61));
    const auto graph = make_top_block("readers");
    const auto source = blocks::vector_source_f::make(samples);
    std::vector<std::pair<block::sptr, blocks::vector_sink_f::sptr>> readers;
    for (const std::uint64_t window : {1000, 7001, 50'001}) {
        options opts = on("auto");
        opts.out = "f64";
        opts.batch_bytes = 32 << 10;
        const auto& [reader, sink] =
            readers.emplace_back(sum::make(window, opts), blocks::vector_sink_f::make(2));
        graph->connect(source, 0, reader, 0);
        graph->connect(reader, 0, sink, 0);
    }
    graph->run();
    std::vector<outcome> all;
    all.reserve(readers.size());
    for (const auto& [reader, sink] : readers)
        all.push_back({sink->data(), reader->stats(), reader->backend(), reader->error()});
    return all;
}

TEST_F(Gpu, AReaderThatFailsChangesNoBitOfTheOthers)
{
    const std::vector<outcome> right = run_readers();
    for (const std::string site : {"cudaMemcpyAsync", "cudaEventRecord(newest",
                                   "cudaStreamWaitEvent", "cudaEventQuery", "cudaLaunchKernel"}) {
        for (const int use : {1, 2, 3}) {
            SCOPED_TRACE(testing::Message() << "use " << use << " of " << site);
            std::atomic<int> left{use};
            const injecting fault([&](const char* call) {
                return std::string(call).rfind(site, 0) == 0 && --left == 0 ? cudaErrorUnknown : 0;
            });
            const std::vector<outcome> got = run_readers();
            std::uint64_t fallbacks = 0;
            for (std::size_t i = 0; i < got.size(); ++i) {
                fallbacks += got[i].stats.fallbacks;
                ASSERT_EQ(got[i].results.size(), right[i].results.size());
                const auto* values = reinterpret_cast<const double*>(got[i].results.data());
                const auto* expected = reinterpret_cast<const double*>(right[i].results.data());
                for (std::size_t r = 0; r < got[i].results.size() / 2; ++r)
                    ASSERT_NEAR(values[r], expected[r], got[i].backend == "cuda" ? 0 : 0x1p30);
            }
            EXPECT_EQ(fallbacks, 1U);
        }
    }
}

TEST_F(Gpu, ARingThatCannotBePinnedIsStaged)
{
    bool refused = false;
    int set_device = 0;
    const injecting fault([&](const char* call) {
        set_device += std::string(call) == "cudaSetDevice(d_device)"; // as the block starts
        const bool ring = set_device && std::string(call).rfind("cudaHostRegister", 0) == 0;
        return ring && !std::exchange(refused, true) ? cudaErrorOperatingSystem : cudaSuccess;
    });
    const outcome got = run(jobs[0], "cuda");
    EXPECT_TRUE(survived_by_staging(got));
    EXPECT_EQ(got.results, run(jobs[0], "cpu").results);
}

TEST_F(Gpu, ResultsThatWereToLandDownstreamAreNotLost)
{
    const job bulky{"sum", 9001, [](options& o) { o.hop = 1, o.batch_bytes = 1 << 20; }};
    const outcome right = run(bulky, "cpu");
    EXPECT_EQ(run(bulky, "cuda").results, right.results);
    {
        const injecting fault(failing("cudaMemcpyAsync(part.to", cudaErrorLaunchFailure));
        const outcome got = run(bulky, "auto");
        EXPECT_EQ(got.results, right.results);
        EXPECT_EQ(got.stats.fallbacks, 1U);
    }
    int pins = -1;
    const injecting fault([&](const char* text) {
        const std::string call = text;
        pins = call == "cudaSetDevice(d_device)" ? 0 : pins;
        const bool is_output = pins >= 0 && call.rfind("cudaHostRegister", 0) == 0 && ++pins == 2;
        return is_output ? cudaErrorOperatingSystem : cudaSuccess;
    });
    const outcome got = run(bulky, "cuda");
    EXPECT_EQ(pins, 2);
    EXPECT_EQ(got.results, right.results);
    EXPECT_EQ(got.stats.transfer, "in_place");
}

TEST_F(Gpu, APinningFailureHasItsOwnCause)
{
    const injecting fault(failing("cudaHostRegister", cudaErrorMemoryAllocation));
    EXPECT_SAYS(refusal(on("cuda")), "cudaHostRegister: out of memory");
    EXPECT_EQ(refusal(on("cuda")).find("ulimit"), std::string::npos);
}

TEST_F(Gpu, APlatformThatCannotPinStillUsesItsGpu)
{
    const injecting fault([](const char* text) {
        const std::string call = text;
        EXPECT_EQ(call.find("cudaHostRegister("), std::string::npos);
        return call.find("HostRegisterSupported") != std::string::npos ? cudaErrorNotSupported : 0;
    });
    for (const job& work : jobs) {
        const outcome got = run(work, "cuda"), right = run(work, "cpu");
        EXPECT_TRUE(survived_by_staging(got));
        // Such a platform can still allocate pinned memory, as detect does for its strips.
        EXPECT_EQ(got.stats.pinned_bytes > 0, work.name == std::string("detect"));
        EXPECT_EQ(got.results.size(), right.results.size());
        expect_start_of(right.results, got.results, work);
    }
}

TEST_F(Gpu, CufftsOwnStatusIsNamed)
{
    const injecting fault([](const char* call) {
        return std::string(call) == "cufftMakePlan1d" ? cuda::cufft_statuses + 5 : 0;
    });
    EXPECT_SAYS(run({"spectrum", 20, [](options&) {}, 100}, "cuda").error,
                "cufftMakePlan1d: cuFFT failed with status 5 (CUFFT_INTERNAL_ERROR)");
}

/// A call that needs a context makes one on its thread's device, which is 0 unless it was set. So
/// on a thread that had none, a context shows that a block for another device would touch GPU 0.
TEST_F(Gpu, TheCallersThreadIsGivenNoContext)
{
    const auto get_current = reinterpret_cast<int (*)(void**)>(
        dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxGetCurrent"));
    std::thread([&] {
        for (const job& work : jobs)
            EXPECT_GT(run(work, "cuda").stats.gpu_batches, 0U);
        void* context = &context;
        EXPECT_EQ(get_current(&context), 0);
        EXPECT_EQ(context, nullptr);
    }).join();
}

TEST_F(Gpu, AWrongDeviceIndexIsNamed)
{
    options opts = on("cuda");
    opts.device = 99;
    EXPECT_SAYS(refusal(opts), "device=99");
}

TEST_F(Gpu, NothingIsAllocatedWhileStreaming)
{
    for (const job& work : jobs) {
        bool attached = false, streaming = false; // launches before that only load the kernels
        const injecting watch([&](const char* text) {
            const std::string call = text;
            attached |= call == "cudaSetDevice(d_device)";
            streaming |= attached && call == "cudaLaunchKernel";
            for (const char* allocator : {"Malloc", "HostAlloc", "Register", "Create", "MakePlan"})
                EXPECT_FALSE(streaming && call.find(allocator) != std::string::npos) << call;
            return 0;
        });
        run(work, "cuda");
        EXPECT_TRUE(streaming);
    }
}

/// Whether all is as it should be after the context dies in the middle of the stream.
bool survives_dead_context(const char* backend)
{
    const outcome right = run(jobs[0], "cpu");
    int launches = 0;
    const injecting killer([&](const char* call) {
        // A batch takes two launches, and the fourth starts only once the first is done.
        if (std::string(call) == "cudaLaunchKernel" && ++launches == 7)
            kill_cuda_context();
        return 0;
    });
    const outcome got = run(jobs[0], backend);
    if (backend == std::string("cuda"))
        return got.error.find("context is dead") != std::string::npos;
    return got.results == right.results && got.stats.fallbacks == 1 && got.stats.gpu_batches > 0 &&
           run(jobs[0], "auto").backend == "cpu";
}

TEST_F(Gpu, AReallyDeadContextLosesNothing)
{
    testing::GTEST_FLAG(death_test_style) =
        "threadsafe"; // a new process, with a context of its own
    EXPECT_EXIT(std::exit(!survives_dead_context("auto")), testing::ExitedWithCode(0), "");
    EXPECT_EXIT(std::exit(!survives_dead_context("cuda")), testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace gr::cureduce

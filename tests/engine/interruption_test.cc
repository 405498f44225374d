// SPDX-License-Identifier: GPL-3.0-or-later

// Work that is stopped part way, as it must be if a single frame or tile takes many seconds.

#include "kernels/interruption.h"
#include "rig.h"

#include <gnuradio/cureduce/arrays.h>
#include <gtest/gtest.h>

#include <random>

namespace gr::cureduce::test {
namespace {

/// The checks that a reduction makes, up to `most`, for just enough items to give one result.
int checks_in(const std::string& name, options opts, std::uint64_t window, std::uint64_t items,
              int most)
{
    opts.threads = 1; // only the caller asks
    const array_reduction reduction(name, keywords_of(opts, window));
    const std::vector<float> x(items * reduction.item_samples(), 1);
    std::vector<std::vector<std::byte>> ports;
    std::vector<void*> out;
    out.reserve(reduction.ports().size());
    for (const port_info& port : reduction.ports())
        out.push_back(ports.emplace_back(size_of(port.type) * port.vlen).data());
    int checks = 0;
    const auto count = [&] {
        if (++checks == most)
            throw std::overflow_error("enough");
    };
    try {
        reduction.run({x.data()}, items, out, count);
    } catch (const std::overflow_error&) { // NOLINT(bugprone-empty-catch): the count says so
    }
    return checks;
}

options wide_search()
{
    options opts;
    opts.dtype = "f32";
    opts.templates = template_list{tap_list(1000, 1)};
    opts.frequencies = std::vector<double>(500, 0.25);
    return opts;
}

TEST(Interruption, ASearchAsksWithinAFrame)
{
    options opts = wide_search();
    opts.templates->resize(20, opts.templates->front());
    EXPECT_EQ(checks_in("correlate", opts, 10, 1009, 50), 50);
}

TEST(Interruption, ALargeMatrixAsksWithinATile)
{
    options opts;
    opts.dtype = "f32";
    opts.inputs = 256;
    opts.interleaved = true;
    opts.vlen = 16;
    EXPECT_EQ(checks_in("covariance", opts, 1024, 1024, 10), 10);
}

TEST(Interruption, AnEngineThatWasStoppedWithinAFrameStartsAgain)
{
    const options opts = wide_search();
    const arguments given(find_reduction("correlate"), keywords_of(opts, 10));
    const recipe reduction = make_recipe(given);
    engine machine(reduction, given, nullptr, [](const std::string&) {});
    const std::vector<float> x(1009, 1);
    const input_view all{{reinterpret_cast<const std::byte*>(x.data())}, 0, x.size(), true};
    std::vector<tag_t> tags;

    machine.start({{nullptr, 1 << 20, true, nullptr}}, 0);
    {
        const std::function<void()> stop = [] { throw stop_requested(); };
        const kernels::interruptible stoppable(stop);
        const progress made = machine.step(all, {}, tags);
        EXPECT_EQ(made.produced + made.consumed, 0U);
        EXPECT_FALSE(made.ended);
    }
    machine.stop();

    machine.start({{nullptr, 1 << 20, true, nullptr}}, 0);
    EXPECT_EQ(machine.step(all, {}, tags).produced, 1U);
    EXPECT_NEAR(machine.shared().last(0).value().real(), 0, 1e-6); // a quarter turn a sample
}

/// Noise, with a short tone in every `apart` samples.
std::vector<std::complex<float>> tones_in_noise(std::size_t samples, std::size_t apart)
{
    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    std::vector<std::complex<float>> x(samples);
    for (std::size_t n = 0; n < samples; ++n) {
        const std::size_t tone = n / apart;
        x[n] = {normal(random), normal(random)};
        if (n % apart >= 500 && n % apart < 800)
            x[n] += std::polar(10.0F, float(n % apart) * float(tone + 1));
    }
    return x;
}

TEST(Interruption, ASearchForBoxesLeavesNothingToTheNextStream)
{
    const array_reduction detect("detect", {{"fft_size", std::int64_t(64)},
                                            {"window", std::int64_t(2)},
                                            {"history", std::int64_t(256)},
                                            {"threads", std::int64_t(1)}});
    const auto crowded = tones_in_noise(20'000, 1000), brief = tones_in_noise(4000, 4000);
    std::vector<float> floor(64);
    for (int most = 1; most <= 15; ++most) {
        array_stream stream(detect);
        int checks = 0;
        const auto stop = [&] {
            if (++checks == most)
                throw std::overflow_error("enough");
        };
        EXPECT_THROW(stream.push({crowded.data()}, crowded.size(), {floor.data()}, stop),
                     std::overflow_error);
        stream.reset();
        stream.push({brief.data()}, brief.size(), {floor.data()});
        stream.flush({floor.data()});
        const std::vector<box> found = stream.take_boxes().boxes;
        ASSERT_EQ(found.size(), 1U) << most;
        EXPECT_NEAR(double(found[0].offset), 500, 64) << most;
    }
}

} // namespace
} // namespace gr::cureduce::test

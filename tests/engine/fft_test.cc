// SPDX-License-Identifier: GPL-3.0-or-later

#include "gpu_fixture.h"
#include "lib/backend/cuda/queue.h"

#include <cstring>
#include <random>

namespace gr::cureduce {
namespace {

TEST_F(Gpu, AFewFramesCostAFewAndGiveTheSameBits)
{
    for (const std::uint32_t size : {16, 100, 1000, 1009, 1024, 4096, 8192, 65'536, 100'003}) {
        const std::uint32_t most = (1 << 21) / size;
        std::vector<float> noise(std::size_t(2) * size * most);
        std::mt19937 random(size);
        for (float& x : noise)
            x = std::uniform_real_distribution<float>(-1, 1)(random);

        cuda::cuda_queue backend(nullptr);
        const std::unique_ptr<fft> plans = backend.make_fft(size, most);
        const auto transformed = [&](std::uint32_t count) {
            std::vector<float> all(noise.size());
            const std::size_t bytes = all.size() * sizeof(float);
            const kernels::fc32* spectra =
                plans->transform(count, [&](auto, auto, kernels::fc32* to) {
                    CUREDUCE_CUDA_CALL(cudaMemcpy(to, noise.data(), bytes, cudaMemcpyDefault));
                });
            CUREDUCE_CUDA_CALL(cudaMemcpy(all.data(), spectra, bytes, cudaMemcpyDefault));
            return all;
        };

        const std::vector<float> right = transformed(most);
        for (std::uint32_t count = 1; count < most; count = count * 3 + 1) {
            SCOPED_TRACE(testing::Message() << count << " frames of " << size);
            const std::vector<float> got = transformed(count);
            EXPECT_EQ(std::memcmp(got.data(), right.data(), sizeof(kernels::fc32) * size * count),
                      0);
            const auto untouched = std::mismatch(got.rbegin(), got.rend(), noise.rbegin()).first;
            EXPECT_LE((got.rend() - untouched) / 2, std::max(2 * count * size, 1U << 15));
        }
    }
}

} // namespace
} // namespace gr::cureduce

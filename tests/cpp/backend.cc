// SPDX-License-Identifier: GPL-3.0-or-later
#include "backend.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>

#ifdef CUREDUCE_TEST_CUDA
#include <cuda_runtime_api.h>
#endif

namespace gr::cureduce::test {
namespace {

constexpr std::size_t guard_size = 64;
constexpr std::byte guard_byte{0xa5};

#ifdef CUREDUCE_TEST_CUDA
void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        throw std::runtime_error(cudaGetErrorString(status));
    }
}

std::shared_ptr<std::byte> allocate_on_device(std::size_t size)
{
    void* address = nullptr;
    // The driver unmaps its pool when the last block in it is freed, which is slow.
    [[maybe_unused]] static const cudaError_t pool_kept = cudaMalloc(&address, 1);
    check(cudaMalloc(&address, size));
    return {static_cast<std::byte*>(address), cudaFree};
}

void copy_with_device(void* to, const void* from, std::size_t size)
{
    check(cudaMemcpy(to, from, size, cudaMemcpyDefault));
}
#else
std::shared_ptr<std::byte> allocate_on_device(std::size_t)
{
    throw std::logic_error("built without CUDA");
}

void copy_with_device(void*, const void*, std::size_t)
{
    throw std::logic_error("built without CUDA");
}
#endif

std::shared_ptr<std::byte> allocate_on_host(std::size_t size)
{
    static constexpr std::align_val_t cache_line{64};
    return {static_cast<std::byte*>(operator new(size, cache_line)),
            [](std::byte* address) { operator delete(address, cache_line); }};
}

void copy(backend where, void* to, const void* from, std::size_t size)
{
    if (where == backend::gpu) {
        copy_with_device(to, from, size);
    } else {
        std::memcpy(to, from, size);
    }
}

byte_vector without_guards(const byte_vector& guarded)
{
    const byte_vector guard(guard_size, guard_byte);
    EXPECT_TRUE(std::equal(guard.begin(), guard.end(), guarded.begin()))
        << "wrote before an output";
    EXPECT_TRUE(std::equal(guard.begin(), guard.end(), guarded.rbegin())) << "wrote past an output";
    return {guarded.begin() + guard_size, guarded.end() - guard_size};
}

} // namespace

void require(backend where)
{
    if (where == backend::cpu) {
        return;
    }
    static const backend_choice choice = auto_backend();
    if (choice.backend == "cuda") {
        return;
    }
    const char* required = std::getenv("CUREDUCE_REQUIRE_GPU");
    if (required != nullptr && std::string(required) == "1") {
        FAIL() << "CUREDUCE_REQUIRE_GPU=1, but: " << choice.reason;
    }
    GTEST_SKIP() << "no GPU: " << choice.reason;
}

memory::memory(backend where, std::size_t size, std::size_t offset)
    : d_where(where), d_size(size), d_offset(offset),
      d_allocation(where == backend::gpu ? allocate_on_device(offset + size)
                                         : allocate_on_host(offset + size))
{
}

memory::memory(backend where, const byte_vector& contents, std::size_t offset)
    : memory(where, contents.size(), offset)
{
    write(0, contents);
}

void memory::write(std::size_t position, const byte_vector& bytes)
{
    copy(d_where, data() + position, bytes.data(), bytes.size());
}

byte_vector memory::read(std::size_t position, std::size_t size) const
{
    byte_vector bytes(size);
    copy(d_where, bytes.data(), data() + position, size);
    return bytes;
}

void launch(backend where, const reducer& reduction, const std::vector<const void*>& in,
            const std::vector<void*>& out, std::uint64_t windows, void* scratch)
{
    if (reducer::outputs few{};
        where == backend::gpu && in.size() <= 2 && out.size() <= few.size()) {
        std::copy(out.begin(), out.end(), few.begin());
        reduction.run({in.front(), in.back()}, few, windows, scratch);
    } else if (where == backend::gpu) {
        reduction.run(in, out, windows, scratch);
    } else {
        reduction.run_on_host(in, out, windows);
    }
}

std::vector<byte_vector> execute(backend where, const reducer& reduction,
                                 const std::vector<raw_input>& inputs, std::uint64_t windows,
                                 const alignment& offsets, unsigned wanted)
{
    std::vector<memory> sources;
    std::vector<const void*> in(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const std::size_t offset = offsets.inputs[i % 2] * inputs[i].sample_size;
        in[i] = sources.emplace_back(where, inputs[i].bytes, offset).data();
    }

    const auto& ports = reduction.ports();
    std::vector<std::optional<memory>> targets(ports.size());
    std::vector<void*> out(ports.size());
    for (std::size_t i = 0; i < ports.size(); ++i) {
        if ((wanted >> i & 1U) != 0) {
            const std::size_t size = size_of(ports[i].type);
            const byte_vector blank(windows * ports[i].vlen * size + 2 * guard_size, guard_byte);
            out[i] = targets[i].emplace(where, blank, offsets.outputs * size).data() + guard_size;
        }
    }

    // Scratch memory itself stays unwritten, for compute-sanitizer's initcheck.
    const std::size_t scratch_size = where == backend::gpu ? reduction.scratch_bytes(windows) : 0;
    if (scratch_size == 0) {
        launch(where, reduction, in, out, windows);
    } else {
        const byte_vector guard(guard_size, guard_byte);
        memory scratch(where, scratch_size + guard_size, 16);
        scratch.write(scratch_size, guard);
        launch(where, reduction, in, out, windows, scratch.data());
        EXPECT_EQ(scratch.read(scratch_size, guard_size), guard) << "wrote past the scratch memory";
    }

    std::vector<byte_vector> results;
    results.reserve(targets.size());
    for (const auto& target : targets) {
        results.push_back(target ? without_guards(target->read()) : byte_vector{});
    }
    return results;
}

} // namespace gr::cureduce::test

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "samples.h"

#include <gnuradio/cureduce/reducer.h>

#include <memory>

namespace gr::cureduce::test {

enum class backend : std::uint8_t { cpu, gpu };

/// For SetUp(): skips the test if the backend is absent, or fails it under CUREDUCE_REQUIRE_GPU=1.
void require(backend where);

/// Host or device memory that starts `offset` bytes past an aligned address and ends where its
/// allocation does, so that a sanitizer sees any access beyond it.
class memory
{
public:
    memory(backend where, std::size_t size, std::size_t offset = 0);
    memory(backend where, const byte_vector& contents, std::size_t offset = 0);

    std::byte* data() const { return d_allocation.get() + d_offset; }
    void write(std::size_t position, const byte_vector& bytes);
    byte_vector read(std::size_t position, std::size_t size) const;
    byte_vector read() const { return read(0, d_size); }

private:
    backend d_where;
    std::size_t d_size;
    std::size_t d_offset;
    std::shared_ptr<std::byte> d_allocation;
};

/// How many samples past an aligned address each pointer lies.
struct alignment {
    std::array<std::size_t, 2> inputs{};
    std::size_t outputs = 0;
};

struct raw_input {
    byte_vector bytes;
    std::size_t sample_size;
};

/// Runs a reduction and gives each port's bytes. Fails the test if guard bytes round an output or
/// after the scratch memory change.
/// \param wanted a bit for each port that gets a pointer; the others come back empty
std::vector<byte_vector> execute(backend where, const reducer& reduction,
                                 const std::vector<raw_input>& inputs, std::uint64_t windows,
                                 const alignment& offsets = {}, unsigned wanted = ~0U);

/// reducer::run or reducer::run_on_host.
void launch(backend where, const reducer& reduction, const std::vector<const void*>& in,
            const std::vector<void*>& out, std::uint64_t windows, void* scratch = nullptr);

} // namespace gr::cureduce::test

// SPDX-License-Identifier: GPL-3.0-or-later

#include "lib/backend/cuda/cuda.h"

#include <gnuradio/cureduce/arrays.h>

namespace gr::cureduce {

device_buffer::device_buffer(int device, std::size_t bytes)
    : d_device(device), d_bytes(bytes), d_memory(cuda::allocate_on(device, bytes))
{
}

void device_buffer::finish(void* host) const
{
    cuda::use_device(d_device);
    if (host)
        cuda::make_queue(nullptr, nullptr)->copy(host, data(), d_bytes);
    cuda::wait_for(nullptr);
}

} // namespace gr::cureduce

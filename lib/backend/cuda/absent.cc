// SPDX-License-Identifier: GPL-3.0-or-later

#include "cuda.h"

namespace gr::cureduce {

namespace {
constexpr const char* no_cuda =
    "gr-cureduce was built without CUDA; install a CUDA Toolkit and build it again";
}

std::vector<device_info> devices() { return {}; }
backend_choice auto_backend(int) { return {"cpu", no_cuda}; }
executor_factory cuda::executors(int, bool) { throw gpu_error(no_cuda); }
std::unique_ptr<queue> cuda::make_queue(CUstream_st*, void*) { throw gpu_error(no_cuda); }
void cuda::launch(const std::function<int()>&) { throw gpu_error(no_cuda); }
int cuda::current_device() { throw gpu_error(no_cuda); }
void cuda::use_device(int) { throw gpu_error(no_cuda); }
std::shared_ptr<void> cuda::allocate_on(int, std::size_t) { throw gpu_error(no_cuda); }
void cuda::wait_for(CUstream_st*) { throw gpu_error(no_cuda); }
std::shared_ptr<cuda::side_queue> cuda::make_side_queue() { throw gpu_error(no_cuda); }

} // namespace gr::cureduce

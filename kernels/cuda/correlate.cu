// SPDX-License-Identifier: GPL-3.0-or-later

// Searches, by overlap-save. Frames of 4,096 and 8,192 stay in one thread block's registers and
// shared memory from the mixer to the peak. Longer ones take three steps around cuFFT.

#include "fused_search.cuh"
#include "pack.cuh"

namespace gr::cureduce::kernels::correlate {

namespace {

constexpr uint32_t warp = 32;
constexpr uint32_t load_threads = 512;
// A block's forward FFT serves this many templates, and costs about as much as one.
constexpr uint32_t fused_templates = 32;
// Unless there would be too few blocks to fill a large card a few times over.
constexpr uint32_t fewest_fused_blocks = 1024;

template <class T>
__global__ __launch_bounds__(load_threads) void load_frames(load_job work)
{
    const uint32_t frame = blockIdx.x, start = frame * work.span.step;
    const uint32_t count = samples_in(work, frame);
    const auto sample = [&](uint32_t i) {
        const T* in = static_cast<const T*>(work.samples) + start;
        return i < count ? finite_value(load_sample(in + i)) : fc32{};
    };
    __shared__ double energies[load_threads];
    double energy = 0;
#pragma unroll 8
    for (uint32_t i = threadIdx.x; i < work.span.size; i += load_threads)
        energy += energy_of(sample(i));
    for (uint32_t half = load_threads / 2; half > 0; half /= 2) {
        if (threadIdx.x >= half && threadIdx.x < 2 * half)
            energies[threadIdx.x] = energy;
        __syncthreads();
        if (threadIdx.x < half)
            energy += energies[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        energies[0] = energy / count;
    __syncthreads();

    const double mean_power = energies[0];
    const float gain = gain_for(mean_power);
    if (threadIdx.x == 0)
        work.gains[frame] = gain;
#pragma unroll 4
    for (uint32_t i = threadIdx.x; i < work.span.size; i += load_threads) {
        const fc32 x = sample(i);
        as_points(work.clean)[size_t(frame) * work.span.size + i] = {x[0] * gain, x[1] * gain};
        if (const uint32_t at = start + i;
            i < work.span.step && at >= work.span.from && at < work.span.to)
            work.weights[at] = weight_of(work, work.power[at - work.span.from], mean_power, gain);
    }
}

__device__ __forceinline__ float2 mixed(const bank_job& work, uint32_t row, uint32_t point)
{
    const double frequency = work.frequencies[work.first_offset + row % work.offsets];
    const float2 x = as_points(work.clean)[size_t(row / work.offsets) * work.span.size + point];
    return frequency == 0 ? x : x * turned_back(float(turns_of(frequency, point)));
}

__global__ void mix_rows(row_job work)
{
    const auto i = uint32_t(thread_number());
    as_points(work.out)[i] = mixed(work, work.first + i / work.span.size, i % work.span.size);
}

/// Two points a thread, for 16-byte loads.
__global__ void multiply_rows(row_job work)
{
    const auto i = uint32_t(thread_number());
    const uint32_t pairs = work.span.size / 2, row = work.first + i / pairs;
    const auto pair_in = [&](const fc32* rows, size_t which) {
        return reinterpret_cast<const float4*>(rows)[which * pairs + i % pairs];
    };
    const float4 x = pair_in(work.in, row / work.templates);
    const float4 h = pair_in(work.spectra, work.first_template + row % work.templates);
    const float2 low = float2{x.x, -x.y} * float2{h.x, h.y};
    const float2 high = float2{x.z, -x.w} * float2{h.z, h.w};
    reinterpret_cast<float4*>(work.out)[i] = {low.x, low.y, high.x, high.y};
}

__device__ __forceinline__ int32_t greatest_in_warp(int32_t mine)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(~0U, mine);
#else
    for (uint32_t distance = warp / 2; distance > 0; distance /= 2)
        mine = max(mine, __shfl_xor_sync(~0U, mine, distance));
    return mine;
#endif
}

/// One warp's strip of a frame.
class strip_scan
{
public:
    __device__ __forceinline__ strip_scan(const bank_job& work, uint32_t strip)
        : d_work(work), d_strip(strip), d_from(max(strip * work.span.strip(), work.span.from)),
          d_to(min((strip + 1) * work.span.strip(), work.span.to)),
          d_first_window(work.span.window_of(d_from))
    {
    }

    /// `values` and `weights` are indexed by position.
    __device__ __forceinline__ void operator()(const float2* values, const float* weights,
                                               candidate* pieces) const
    {
        if (d_from >= d_to)
            return;
        const frames& span = d_work.span;
        const uint32_t lane = threadIdx.x % warp;
        // The lanes share a window, or else take one each.
        const bool shared = span.window > warp;
        for (uint32_t window = d_first_window + (shared ? 0 : lane); span.start_of(window) < d_to;
             window += shared ? 1 : warp) {
            const uint32_t from = max(span.start_of(window), d_from);
            const uint32_t to = min(span.end_of(window), d_to);
            const best mine = shared ? scan<warp>(values, weights, from + lane, to)
                                     : scan<1>(values, weights, from, to);
            if (shared) {
                const bool leads = mine.rank == greatest_in_warp(mine.rank);
                if (greatest_in_warp(leads ? -int32_t(mine.at) : INT32_MIN) != -int32_t(mine.at))
                    continue;
            }
            const float2 c = values[mine.at];
            pieces[d_strip + window] = {__int_as_float(mine.rank), mine.at, {{c.x, c.y}}};
        }
    }

private:
    struct best {
        int32_t rank;
        uint32_t at;
    };

    template <uint32_t Stride>
    __device__ __forceinline__ static best scan(const float2* values, const float* weights,
                                                uint32_t from, uint32_t to)
    {
        best found{-1, from};
        // Past the end it reads the last position again, so that four loads need no branch.
        constexpr uint32_t in_flight = Stride == 1 ? 1 : 4;
        CUREDUCE_KEEP_LOOP
        for (; from < to; from += in_flight * Stride) {
            CUREDUCE_UNROLL
            for (uint32_t i = 0; i < in_flight; ++i) {
                const uint32_t at = min(from + i * Stride, to - 1);
                const int32_t rank = rank_of(power_of(values[at]) * weights[at]);
                found = rank > found.rank ? best{rank, at} : found;
            }
        }
        return found;
    }

    const bank_job& d_work;
    const uint32_t d_strip;
    const uint32_t d_from;
    const uint32_t d_to;
    const uint32_t d_first_window;
};

__global__ void scan_rows(row_job work)
{
    const auto index = uint32_t(thread_number() / warp);
    const uint32_t strips = work.span.strips(), row = index / strips;
    const uint32_t frame = row / work.templates / work.offsets;
    strip_scan(work, frame * strips + index % strips)(
        as_points(work.in) + size_t(row) * work.span.size - frame * work.span.step, work.weights,
        work.pieces_of(row / work.templates % work.offsets, row % work.templates));
}

/// A load of a weight from global memory would wait behind those of the next template.
template <uint32_t Size>
struct fused_memory : block_fft<Size>::memory {
    float weights[most_positions<Size>];
};

/// Cards before Volta give a block only 48 KiB, so there the short frame's weights stay in global
/// memory. Its code then needs no more than this.
constexpr size_t least_card_bytes = 48 << 10;
static_assert(sizeof(block_fft<4096>::memory) <= least_card_bytes);

/// A block takes one offset of one frame, and keeps its spectrum in registers for `each` templates.
template <uint32_t Size>
__global__ __launch_bounds__(block_fft<Size>::threads, 8192 / Size) void fuse_steps(bank_job work,
                                                                                    uint32_t each)
{
    using fft = block_fft<Size>;
    static_assert(Size / strip_points == fft::threads / warp);
    extern __shared__ float2 dynamic_memory[];
    auto& shared = *reinterpret_cast<fused_memory<Size>*>(dynamic_memory);
    const fft transform(shared);

    const uint32_t groups = (work.templates + each - 1) / each, row = blockIdx.x / groups;
    const uint32_t first = blockIdx.x % groups * each, end = min(first + each, work.templates);
    const uint32_t frame = row / work.offsets;
    const uint32_t start = frame * work.span.step;
#if __CUDA_ARCH__ >= 700
    constexpr bool has_room = true;
#else
    constexpr bool has_room = Size != 4096;
#endif

    for (uint32_t at = max(start, work.span.from) + threadIdx.x;
         has_room && at < min(start + work.span.step, work.span.to); at += fft::threads)
        shared.weights[at - start] = work.weights[at];
    typename fft::points spectrum, x;
    CUREDUCE_UNROLL
    for (uint32_t i = 0; i < fft::radix; ++i)
        spectrum[i] = mixed(work, row, threadIdx.x + i * fft::threads);
    transform(spectrum);

    const float2* next =
        as_points(work.spectra) + size_t(work.first_template + first) * Size + threadIdx.x;
    const auto fetch_template = [&] {
        CUREDUCE_UNROLL
        for (uint32_t i = 0; i < fft::radix; ++i)
            x[i] = __ldcg(next + i * fft::threads);
        next += Size;
    };
    fetch_template();
    const strip_scan scan_strip(work, frame * work.span.strips() + threadIdx.x / warp);
    candidate* pieces = work.pieces_of(row % work.offsets, first);
    const uint32_t piece_count = work.span.pieces();
    CUREDUCE_KEEP_LOOP
    for (uint32_t which = first; which < end; ++which, pieces += piece_count) {
        CUREDUCE_UNROLL
        for (uint32_t i = 0; i < fft::radix; ++i)
            x[i] = conjugate(spectrum[i]) * x[i];
        transform(x);
        __syncthreads();
        CUREDUCE_UNROLL
        for (uint32_t i = 0; i < fft::radix; ++i)
            shared.exchange[threadIdx.x + i * fft::threads] = x[i];
        if (which + 1 < end) // it arrives during the scan
            fetch_template();
        __syncthreads();
        scan_strip(shared.exchange - start, has_room ? shared.weights - start : work.weights,
                   pieces);
    }
}

__global__ __launch_bounds__(block_threads) void gather_pieces(gather_job work, uint32_t lanes)
{
    const uint64_t index = thread_number() / lanes;
    const uint32_t lane = threadIdx.x % lanes, which = index % work.templates;
    const auto window = uint32_t(index / work.templates);
    const bool present = window < work.span.windows();
    const match mine =
        present ? best_candidate(work, window, which, lane, lanes) : match_op::identity();
    const match best = merge_group<match_op>(mine, lanes);
    if (present && lane == 0)
        join_match(work, window, which, best);
}

grid threads(uint64_t count) { return {divide_up(count, block_threads)}; }

} // namespace

int probe_on_cuda(const probe_job& work, CUstream_st*)
{
    *work.fused_bytes = 0;
    if (const int status = load_kernels(mix_rows, multiply_rows, scan_rows, gather_pieces))
        return status;
    return with_fused_size(work.size, [&](auto size) -> int {
        cudaFuncAttributes built;
        if (const cudaError_t status = cudaFuncGetAttributes(&built, fuse_steps<size.value>))
            return status;
        const bool is_cramped = built.ptxVersion < 70 && size == 4096;
        return make_room_for(fuse_steps<size.value>,
                             is_cramped ? least_card_bytes : sizeof(fused_memory<size.value>),
                             work.fused_bytes);
    });
}

int load_on_cuda(const load_job& work, CUstream_st* stream)
{
    return correlated_samples::with(work.type, [&](auto type) {
        return launch(load_frames<decltype(type)>, {work.span.count, load_threads}, stream, work);
    });
}

int mix_on_cuda(const row_job& work, CUstream_st* stream)
{
    return launch(mix_rows, threads(uint64_t(work.count) * work.span.size), stream, work);
}

int multiply_on_cuda(const row_job& work, CUstream_st* stream)
{
    return launch(multiply_rows, threads(uint64_t(work.count) * work.span.size / 2), stream, work);
}

int scan_on_cuda(const row_job& work, CUstream_st* stream)
{
    return launch(scan_rows, threads(uint64_t(work.count) * work.span.strips() * warp), stream,
                  work);
}

int fuse_on_cuda(const bank_job& work, CUstream_st* stream)
{
    const uint64_t rows = uint64_t(work.span.count) * work.offsets;
    const uint64_t groups =
        greater(divide_up(work.templates, fused_templates),
                lesser(divide_up(fewest_fused_blocks, rows), divide_up(work.templates, 4)));
    const auto each = uint32_t(divide_up(work.templates, groups));
    return with_fused_size(work.span.size, [&](auto size) {
        return launch(fuse_steps<size.value>,
                      {rows * divide_up(work.templates, each), block_fft<size.value>::threads,
                       work.fused_bytes},
                      stream, work, each);
    });
}

int gather_on_cuda(const gather_job& work, CUstream_st* stream)
{
    const frames& span = work.span;
    const uint64_t candidates =
        divide_up(lesser(span.window, span.to - span.from), span.strip()) * work.offsets;
    const auto lanes =
        uint32_t(floor_power_of_two(lesser<uint64_t>(candidates / 4, block_threads)));
    return launch(gather_pieces, threads(uint64_t(span.windows()) * work.templates * lanes), stream,
                  work, lanes);
}

} // namespace gr::cureduce::kernels::correlate

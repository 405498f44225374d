// SPDX-License-Identifier: GPL-3.0-or-later
// Each NPP function beside the variant that replaces it, on one window as long as the input.
#include "device/trial.h"

#include <gnuradio/cureduce/info.h>
#include <npps_statistics_functions.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <type_traits>

namespace bench {
namespace {

using namespace gr::cureduce;

/// Supplies the arguments of any of the functions by their types, in the order declared.
struct npp_arguments {
    const trial& run;
    void* scratch;
    NppStreamContext context;
    std::size_t inputs_given = 0;
    std::size_t outputs_given = 0;
    std::size_t integers_given = 0;

    template <class T>
    T next()
    {
        if constexpr (std::is_same_v<T, NppStreamContext>)
            return context;
        else if constexpr (std::is_integral_v<T>) // the length, then the scale factor
            return integers_given++ == 0 ? static_cast<T>(run.windows * run.task.window)
                                         : static_cast<T>(run.task.opts.scale);
        else if constexpr (std::is_const_v<std::remove_pointer_t<T>>)
            return static_cast<T>(run.in.at(inputs_given++));
        else if (std::is_same_v<T, Npp8u*> && !run.task.elementwise())
            return static_cast<T>(scratch);
        else
            return static_cast<T>(run.space.output(outputs_given++));
    }
};

void check_npp(NppStatus status)
{
    if (status < 0) // positive values are warnings
        throw std::runtime_error("NPP returned status " + std::to_string(status));
}

struct npp_function {
    const char* name;
    std::function<void(npp_arguments)> call;
    std::function<std::size_t(std::uint64_t, NppStreamContext)> scratch_bytes;
};

template <class... Parameters>
auto caller(NppStatus (*function)(Parameters...))
{
    return [function](npp_arguments arguments) {
        // Braces evaluate from left to right.
        check_npp(std::apply(function, std::tuple<Parameters...>{arguments.next<Parameters>()...}));
    };
}

/// The types of the length and the size differ between versions of NPP.
template <class Length, class Size>
auto sizer(NppStatus (*function)(Length, Size*, NppStreamContext))
{
    return [function](std::uint64_t length, NppStreamContext context) {
        Size bytes = 0;
        check_npp(function(static_cast<Length>(length), &bytes, context));
        return static_cast<std::size_t>(bytes);
    };
}

// clang-format off
#define NPP_REDUCTION(family, types) \
    {#family "_" #types, caller(npps##family##_##types##_Ctx), \
     sizer(npps##family##GetBufferSize_##types##_Ctx)}
#define NPP_IN_PLACE(family, types) \
    {#family "_" #types, caller(npps##family##_##types##_Ctx), nullptr}
// clang-format on

const npp_function functions[] = {
    NPP_REDUCTION(DotProd, 16s_Sfs),
    NPP_REDUCTION(DotProd, 16s16sc_Sfs),
    NPP_REDUCTION(DotProd, 16s16sc32fc),
    NPP_REDUCTION(DotProd, 16s16sc32sc_Sfs),
    NPP_REDUCTION(DotProd, 16s16sc64sc),
    NPP_REDUCTION(DotProd, 16s32f),
    NPP_REDUCTION(DotProd, 16s32s_Sfs),
    NPP_REDUCTION(DotProd, 16s32s32s_Sfs),
    NPP_REDUCTION(DotProd, 16s64s),
    NPP_REDUCTION(DotProd, 16sc_Sfs),
    NPP_REDUCTION(DotProd, 16sc32fc),
    NPP_REDUCTION(DotProd, 16sc32sc_Sfs),
    NPP_REDUCTION(DotProd, 16sc64sc),
    NPP_REDUCTION(DotProd, 32f),
    NPP_REDUCTION(DotProd, 32f32fc),
    NPP_REDUCTION(DotProd, 32f32fc64fc),
    NPP_REDUCTION(DotProd, 32f64f),
    NPP_REDUCTION(DotProd, 32fc),
    NPP_REDUCTION(DotProd, 32fc64fc),
    NPP_REDUCTION(DotProd, 32s_Sfs),
    NPP_REDUCTION(DotProd, 32s32sc_Sfs),
    NPP_REDUCTION(DotProd, 32sc_Sfs),
    NPP_REDUCTION(DotProd, 64f),
    NPP_REDUCTION(DotProd, 64f64fc),
    NPP_REDUCTION(DotProd, 64fc),
    NPP_REDUCTION(Sum, 16s_Sfs),
    NPP_REDUCTION(Sum, 16s32s_Sfs),
    NPP_REDUCTION(Sum, 16sc_Sfs),
    NPP_REDUCTION(Sum, 16sc32sc_Sfs),
    NPP_REDUCTION(Sum, 32s_Sfs),
    NPP_REDUCTION(Sum, 32f),
    NPP_REDUCTION(Sum, 32fc),
    NPP_REDUCTION(Sum, 64f),
    NPP_REDUCTION(Sum, 64fc),
    NPP_REDUCTION(Mean, 16s_Sfs),
    NPP_REDUCTION(Mean, 16sc_Sfs),
    NPP_REDUCTION(Mean, 32s_Sfs),
    NPP_REDUCTION(Mean, 32f),
    NPP_REDUCTION(Mean, 32fc),
    NPP_REDUCTION(Mean, 64f),
    NPP_REDUCTION(Mean, 64fc),
    NPP_REDUCTION(StdDev, 16s_Sfs),
    NPP_REDUCTION(StdDev, 16s32s_Sfs),
    NPP_REDUCTION(StdDev, 32f),
    NPP_REDUCTION(StdDev, 64f),
    NPP_REDUCTION(MeanStdDev, 16s_Sfs),
    NPP_REDUCTION(MeanStdDev, 16s32s_Sfs),
    NPP_REDUCTION(MeanStdDev, 32f),
    NPP_REDUCTION(MeanStdDev, 64f),
    NPP_REDUCTION(AverageRelativeError, 8u),
    NPP_REDUCTION(AverageRelativeError, 8s),
    NPP_REDUCTION(AverageRelativeError, 16u),
    NPP_REDUCTION(AverageRelativeError, 16s),
    NPP_REDUCTION(AverageRelativeError, 16sc),
    NPP_REDUCTION(AverageRelativeError, 32u),
    NPP_REDUCTION(AverageRelativeError, 32s),
    NPP_REDUCTION(AverageRelativeError, 32sc),
    NPP_REDUCTION(AverageRelativeError, 64s),
    NPP_REDUCTION(AverageRelativeError, 64sc),
    NPP_REDUCTION(AverageRelativeError, 32f),
    NPP_REDUCTION(AverageRelativeError, 32fc),
    NPP_REDUCTION(AverageRelativeError, 64f),
    NPP_REDUCTION(AverageRelativeError, 64fc),
    NPP_IN_PLACE(MinEvery, 8u_I),
    NPP_IN_PLACE(MinEvery, 16u_I),
    NPP_IN_PLACE(MinEvery, 16s_I),
    NPP_IN_PLACE(MinEvery, 32s_I),
    NPP_IN_PLACE(MinEvery, 32f_I),
    NPP_IN_PLACE(MinEvery, 64f_I),
    NPP_IN_PLACE(MaxEvery, 8u_I),
    NPP_IN_PLACE(MaxEvery, 16u_I),
    NPP_IN_PLACE(MaxEvery, 16s_I),
    NPP_IN_PLACE(MaxEvery, 32s_I),
    NPP_IN_PLACE(MaxEvery, 32f_I),
};

NppStreamContext make_context()
{
    cudaDeviceProp card{};
    BENCH_CUDA(cudaGetDeviceProperties(&card, 0));
    NppStreamContext context{};
    context.hStream = workspace::get().stream();
    context.nMultiProcessorCount = card.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = card.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = card.maxThreadsPerBlock;
    context.nSharedMemPerBlock = card.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = card.major;
    context.nCudaDevAttrComputeCapabilityMinor = card.minor;
    BENCH_CUDA(cudaStreamGetFlags(context.hStream, &context.nStreamFlags));
    return context;
}

variant replacement_for(const npp_function& function)
{
    static const std::vector<variant> all = variants();
    for (const variant& candidate : all)
        if (candidate.npp == std::string("npps") + function.name)
            return candidate;
    throw std::runtime_error("no variant replaces this function");
}

/// Integer results are scaled to fit, since a saturated answer would check almost nothing.
trial prepare(const variant& ours)
{
    job task(ours.block, name_of(ours.dtype), whole_input);
    if (task.elementwise())
        return trial(task, true);
    task.opts.out = name_of(ours.out);
    if (ours.dtype_b)
        task.opts.dtype_b = name_of(*ours.dtype_b);
    trial run(task);
    if (!is_float(ours.out)) {
        const double size = std::abs(expected(run.task, run.sums(0), 0).value);
        const double excess = std::log2(size / (0.9 * full_scale(part_of(ours.out))));
        run.task.opts.scale = static_cast<std::int64_t>(std::max(0.0, std::ceil(excess)));
    }
    return run;
}

figures run_npp(const npp_function& function)
{
    static const NppStreamContext context = make_context();
    const variant ours = replacement_for(function);
    const trial run = prepare(ours);
    const cuda_memory scratch = device_memory(
        function.scratch_bytes ? function.scratch_bytes(run.task.window, context) : 0);
    const double seconds = run.space.seconds([&] { function.call({run, scratch.get(), context}); });

    const std::vector<sample_type> ports(ours.block == "mean_stddev" ? 2 : 1, ours.out);
    figures result = run.rates(seconds, ports);
    // NPP wraps some integer sums and has another formula for the relative error. It is still the
    // peer to beat, so a difference is counted and is no failure.
    result["agrees"] = 1;
    try {
        run.verify(ports, peer_error);
    } catch (const std::runtime_error&) {
        BENCH_CUDA(cudaStreamSynchronize(run.space.stream()));
        result["agrees"] = 0;
    }
    return result;
}

} // namespace

void add_npp(suite& cases)
{
    for (const npp_function& function : functions) {
        cases.push_back({"npp", function.name, "cuda",
                         [&function] { return prepare(replacement_for(function)).run_ours(); }});
        cases.push_back({"npp", function.name, "npp", [&function] { return run_npp(function); }});
    }
}

} // namespace bench

// SPDX-License-Identifier: GPL-3.0-or-later
// Each NPP function beside the reducer that replaces it, on one long window and on one short one.
#include "device/trial.h"

#include <gnuradio/cureduce/catalog.h>
#include <npps_statistics_functions.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <type_traits>

namespace bench {
namespace {

using namespace gr::cureduce;

constexpr std::uint64_t short_window = 1 << 16;

/// Supplies the arguments of any of the functions by their types, in the order declared.
struct npp_arguments {
    const trial& run;
    void* scratch;
    NppStreamContext context;
    std::size_t left = 0;
    std::size_t inputs_given = 0;
    std::size_t outputs_given = 0;
    std::size_t integers_given = 0;

    template <class T>
    T next()
    {
        const bool is_scratch = --left == 1; // only the context follows it
        const options& opts = run.task.opts;
        if constexpr (std::is_same_v<T, NppStreamContext>) {
            return context;
        } else if constexpr (std::is_enum_v<T>) {
            return nppZCR;
        } else if constexpr (std::is_integral_v<T>) { // the length, then a scale or two bounds
            const std::array values{double(run.windows * run.task.window),
                                    opts.low.value_or(opts.scale), opts.high.value_or(0)};
            return static_cast<T>(values.at(integers_given++));
        } else if constexpr (std::is_const_v<std::remove_pointer_t<T>>) {
            return static_cast<T>(run.in.at(inputs_given++));
        } else {
            return static_cast<T>(is_scratch ? scratch
                                             : run.output(run.wanted.at(outputs_given++)));
        }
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
        arguments.left = sizeof...(Parameters);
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
#define NPP_NORM(family, order, types) \
    {#family "_" #order "_" #types, caller(npps##family##_##order##_##types##_Ctx), \
     sizer(npps##family##order##GetBufferSize_##types##_Ctx)}
#define NPP_NORMS(family) \
    NPP_ORDER(family, Inf), NPP_NORM(family, Inf, 32fc32f), \
    NPP_ORDER(family, L1), NPP_NORM(family, L1, 32fc64f), NPP_NORM(family, L1, 16s64s_Sfs), \
    NPP_ORDER(family, L2), NPP_NORM(family, L2, 32fc64f), NPP_NORM(family, L2Sqr, 16s64s_Sfs)
#define NPP_ORDER(family, order) \
    NPP_NORM(family, order, 32f), NPP_NORM(family, order, 64f), NPP_NORM(family, order, 16s32f), \
    NPP_NORM(family, order, 64fc64f), NPP_NORM(family, order, 16s32s_Sfs)
#define NPP_INTEGERS(family) NPP_REDUCTION(family, 16s), NPP_REDUCTION(family, 32s)
#define NPP_SIGNED(family) \
    NPP_INTEGERS(family), NPP_REDUCTION(family, 32f), NPP_REDUCTION(family, 64f)
#define NPP_REALS(family) \
    NPP_SIGNED(family), NPP_REDUCTION(family, 8u), NPP_REDUCTION(family, 16u), \
    NPP_REDUCTION(family, 32u)
#define NPP_ERRORS(family) \
    NPP_REALS(family), NPP_REDUCTION(family, 8s), NPP_REDUCTION(family, 64s), \
    NPP_REDUCTION(family, 16sc), NPP_REDUCTION(family, 32sc), NPP_REDUCTION(family, 64sc), \
    NPP_REDUCTION(family, 32fc), NPP_REDUCTION(family, 64fc)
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
    NPP_ERRORS(AverageRelativeError),
    NPP_ERRORS(MaximumRelativeError),
    NPP_ERRORS(AverageError),
    NPP_ERRORS(MaximumError),
    NPP_NORMS(Norm),
    NPP_NORMS(NormDiff),
    NPP_SIGNED(Min),
    NPP_SIGNED(MinIndx),
    NPP_SIGNED(Max),
    NPP_SIGNED(MaxIndx),
    NPP_INTEGERS(MinAbs),
    NPP_INTEGERS(MinAbsIndx),
    NPP_INTEGERS(MaxAbs),
    NPP_INTEGERS(MaxAbsIndx),
    NPP_REALS(MinMax),
    NPP_REALS(MinMaxIndx),
    NPP_REDUCTION(CountInRange, 32s),
    NPP_REDUCTION(ZeroCrossing, 16s32f),
    NPP_REDUCTION(ZeroCrossing, 32f),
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

job job_for(const npp_equivalent& ours, std::uint64_t window)
{
    job task(ours.block, std::get<std::string>(ours.options.at("dtype")), window);
    for_each_option(task.opts, [&](const char* name, const auto& member) {
        using T = std::decay_t<decltype(member)>;
        if (ours.options.count(name) > 0)
            std::visit(
                [&](const auto& value) {
                    using given = std::decay_t<decltype(value)>;
                    if constexpr (std::is_same_v<T, given> || (std::is_same_v<T, defaulted_flag> &&
                                                               std::is_same_v<given, bool>))
                        const_cast<T&>(member) = value;
                },
                ours.options.at(name));
    });
    return task;
}

/// Integer results are scaled to fit, since a saturated answer would check almost nothing.
trial prepare(const npp_equivalent& ours, std::uint64_t window)
{
    const job task = job_for(ours, window);
    trial run(task, task.elementwise());
    run.wanted = ours.ports;
    if (window != whole_input)
        run.windows = task.elementwise() ? window : 1;
    if (ours.name.find("_Sfs") != std::string::npos) {
        const double size = expected(run.task, run.samples, 0).front().size();
        const double room = 0.9 * full_scale(part_of(parse_sample_type(task.opts.out)));
        run.task.opts.scale =
            static_cast<std::int64_t>(std::max(0.0, std::ceil(std::log2(size / room))));
    }
    return run;
}

figures run_npp(const npp_equivalent& ours, std::uint64_t window)
{
    static const NppStreamContext context = make_context();
    const npp_function* function =
        std::find_if(std::begin(functions), std::end(functions),
                     [&](const npp_function& each) { return ours.name.substr(4) == each.name; });
    if (function == std::end(functions))
        throw std::logic_error("the benchmark cannot call this function");
    const trial run = prepare(ours, window);
    const cuda_memory scratch = device_memory(
        function->scratch_bytes ? function->scratch_bytes(run.task.window, context) : 0);
    const double seconds = run.seconds([&] { function->call({run, scratch.get(), context}); });

    const sample_type out =
        run.task.elementwise() ? run.task.type(0) : parse_sample_type(run.task.opts.out);
    const std::vector<sample_type> ports{out, out, sample_type::s32, sample_type::s32};
    figures result = run.rates(seconds, {out});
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
    for (const std::uint64_t window : {whole_input, short_window}) {
        const char* section = window == whole_input ? "npp" : "npp_short";
        for (const npp_equivalent& ours : npp_functions()) {
            const std::string name = ours.name.substr(4);
            cases.push_back(
                {section, name, "cuda", [=] { return prepare(ours, window).run_ours(); }});
            cases.push_back({section, name, "npp", [=] { return run_npp(ours, window); }});
        }
    }
}

} // namespace bench

// SPDX-License-Identifier: GPL-3.0-or-later

#include "catalog.h"

namespace gr::cureduce {

namespace {

struct npp_function {
    const char* block;
    sample_type dtype;
    std::optional<sample_type> dtype_b;
    sample_type out;
    const char* name;
};

using t = sample_type;

constexpr npp_function npp_functions[] = {
    {"dot_product", t::s16, t::s16, t::s16, "nppsDotProd_16s_Sfs"},
    {"dot_product", t::s16, t::sc16, t::sc16, "nppsDotProd_16s16sc_Sfs"},
    {"dot_product", t::s16, t::sc16, t::fc32, "nppsDotProd_16s16sc32fc"},
    {"dot_product", t::s16, t::sc16, t::sc32, "nppsDotProd_16s16sc32sc_Sfs"},
    {"dot_product", t::s16, t::sc16, t::sc64, "nppsDotProd_16s16sc64sc"},
    {"dot_product", t::s16, t::s16, t::f32, "nppsDotProd_16s32f"},
    {"dot_product", t::s16, t::s16, t::s32, "nppsDotProd_16s32s_Sfs"},
    {"dot_product", t::s16, t::s32, t::s32, "nppsDotProd_16s32s32s_Sfs"},
    {"dot_product", t::s16, t::s16, t::s64, "nppsDotProd_16s64s"},
    {"dot_product", t::sc16, t::sc16, t::sc16, "nppsDotProd_16sc_Sfs"},
    {"dot_product", t::sc16, t::sc16, t::fc32, "nppsDotProd_16sc32fc"},
    {"dot_product", t::sc16, t::sc16, t::sc32, "nppsDotProd_16sc32sc_Sfs"},
    {"dot_product", t::sc16, t::sc16, t::sc64, "nppsDotProd_16sc64sc"},
    {"dot_product", t::f32, t::f32, t::f32, "nppsDotProd_32f"},
    {"dot_product", t::f32, t::fc32, t::fc32, "nppsDotProd_32f32fc"},
    {"dot_product", t::f32, t::fc32, t::fc64, "nppsDotProd_32f32fc64fc"},
    {"dot_product", t::f32, t::f32, t::f64, "nppsDotProd_32f64f"},
    {"dot_product", t::fc32, t::fc32, t::fc32, "nppsDotProd_32fc"},
    {"dot_product", t::fc32, t::fc32, t::fc64, "nppsDotProd_32fc64fc"},
    {"dot_product", t::s32, t::s32, t::s32, "nppsDotProd_32s_Sfs"},
    {"dot_product", t::s32, t::sc32, t::sc32, "nppsDotProd_32s32sc_Sfs"},
    {"dot_product", t::sc32, t::sc32, t::sc32, "nppsDotProd_32sc_Sfs"},
    {"dot_product", t::f64, t::f64, t::f64, "nppsDotProd_64f"},
    {"dot_product", t::f64, t::fc64, t::fc64, "nppsDotProd_64f64fc"},
    {"dot_product", t::fc64, t::fc64, t::fc64, "nppsDotProd_64fc"},
    {"sum", t::s16, {}, t::s16, "nppsSum_16s_Sfs"},
    {"sum", t::s16, {}, t::s32, "nppsSum_16s32s_Sfs"},
    {"sum", t::sc16, {}, t::sc16, "nppsSum_16sc_Sfs"},
    {"sum", t::sc16, {}, t::sc32, "nppsSum_16sc32sc_Sfs"},
    {"sum", t::s32, {}, t::s32, "nppsSum_32s_Sfs"},
    {"sum", t::f32, {}, t::f32, "nppsSum_32f"},
    {"sum", t::fc32, {}, t::fc32, "nppsSum_32fc"},
    {"sum", t::f64, {}, t::f64, "nppsSum_64f"},
    {"sum", t::fc64, {}, t::fc64, "nppsSum_64fc"},
    {"mean", t::s16, {}, t::s16, "nppsMean_16s_Sfs"},
    {"mean", t::sc16, {}, t::sc16, "nppsMean_16sc_Sfs"},
    {"mean", t::s32, {}, t::s32, "nppsMean_32s_Sfs"},
    {"mean", t::f32, {}, t::f32, "nppsMean_32f"},
    {"mean", t::fc32, {}, t::fc32, "nppsMean_32fc"},
    {"mean", t::f64, {}, t::f64, "nppsMean_64f"},
    {"mean", t::fc64, {}, t::fc64, "nppsMean_64fc"},
    {"stddev", t::s16, {}, t::s16, "nppsStdDev_16s_Sfs"},
    {"stddev", t::s16, {}, t::s32, "nppsStdDev_16s32s_Sfs"},
    {"stddev", t::f32, {}, t::f32, "nppsStdDev_32f"},
    {"stddev", t::f64, {}, t::f64, "nppsStdDev_64f"},
    {"mean_stddev", t::s16, {}, t::s16, "nppsMeanStdDev_16s_Sfs"},
    {"mean_stddev", t::s16, {}, t::s32, "nppsMeanStdDev_16s32s_Sfs"},
    {"mean_stddev", t::f32, {}, t::f32, "nppsMeanStdDev_32f"},
    {"mean_stddev", t::f64, {}, t::f64, "nppsMeanStdDev_64f"},
    {"relative_error", t::u8, {}, t::f64, "nppsAverageRelativeError_8u"},
    {"relative_error", t::s8, {}, t::f64, "nppsAverageRelativeError_8s"},
    {"relative_error", t::u16, {}, t::f64, "nppsAverageRelativeError_16u"},
    {"relative_error", t::s16, {}, t::f64, "nppsAverageRelativeError_16s"},
    {"relative_error", t::sc16, {}, t::f64, "nppsAverageRelativeError_16sc"},
    {"relative_error", t::u32, {}, t::f64, "nppsAverageRelativeError_32u"},
    {"relative_error", t::s32, {}, t::f64, "nppsAverageRelativeError_32s"},
    {"relative_error", t::sc32, {}, t::f64, "nppsAverageRelativeError_32sc"},
    {"relative_error", t::s64, {}, t::f64, "nppsAverageRelativeError_64s"},
    {"relative_error", t::sc64, {}, t::f64, "nppsAverageRelativeError_64sc"},
    {"relative_error", t::f32, {}, t::f64, "nppsAverageRelativeError_32f"},
    {"relative_error", t::fc32, {}, t::f64, "nppsAverageRelativeError_32fc"},
    {"relative_error", t::f64, {}, t::f64, "nppsAverageRelativeError_64f"},
    {"relative_error", t::fc64, {}, t::f64, "nppsAverageRelativeError_64fc"},
    {"min_every", t::u8, {}, t::u8, "nppsMinEvery_8u_I"},
    {"min_every", t::u16, {}, t::u16, "nppsMinEvery_16u_I"},
    {"min_every", t::s16, {}, t::s16, "nppsMinEvery_16s_I"},
    {"min_every", t::s32, {}, t::s32, "nppsMinEvery_32s_I"},
    {"min_every", t::f32, {}, t::f32, "nppsMinEvery_32f_I"},
    {"min_every", t::f64, {}, t::f64, "nppsMinEvery_64f_I"},
    {"max_every", t::u8, {}, t::u8, "nppsMaxEvery_8u_I"},
    {"max_every", t::u16, {}, t::u16, "nppsMaxEvery_16u_I"},
    {"max_every", t::s16, {}, t::s16, "nppsMaxEvery_16s_I"},
    {"max_every", t::s32, {}, t::s32, "nppsMaxEvery_32s_I"},
    {"max_every", t::f32, {}, t::f32, "nppsMaxEvery_32f_I"},
};

} // namespace

std::string npp_name(const variant& types)
{
    for (const npp_function& f : npp_functions)
        if (f.block == types.block && f.dtype == types.dtype && f.dtype_b == types.dtype_b &&
            f.out == types.out)
            return f.name;
    return {};
}

} // namespace gr::cureduce

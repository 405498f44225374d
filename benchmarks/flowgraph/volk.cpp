// SPDX-License-Identifier: GPL-3.0-or-later
// The CPU backend beside VOLK's matching kernels, on one thread with no flowgraph.
#include "common/answers.h"
#include "flowgraph/no_flowgraph.h"

#include <gnuradio/cureduce/reducer.h>
#include <volk/volk.h>
#include <volk/volk_alloc.hh>

#include <algorithm>
#include <cstring>

namespace bench {
namespace {

using namespace gr::cureduce;

// Of each input: several times a large last-level cache.
constexpr std::size_t input_bytes = std::size_t{256} << 20;
constexpr int timed_passes = 5;

/// One window's arguments, which become whichever pointer type a kernel takes.
struct volk_call {
    struct pointer {
        char* address;
        template <class T>
        operator T*() const
        {
            return reinterpret_cast<T*>(address);
        }
    };
    pointer a, b, out, second_out;
    unsigned n;
};

struct pairing {
    const char* name;
    const char* reduction;
    const char* dtype;
    const char* dtype_b;
    bool conjugate;
    void (*kernel)(const volk_call&);
};

// clang-format off
const pairing pairings[] = {
    {"sum f32", "sum", "f32", "", false,
     [](const volk_call& x) { volk_32f_accumulator_s32f(x.out, x.a, x.n); }},
    {"sum fc32", "sum", "fc32", "", false,
     [](const volk_call& x) { volk_32fc_accumulator_s32fc(x.out, x.a, x.n); }},
    {"mean_stddev f32", "mean_stddev", "f32", "", false,
     [](const volk_call& x) { volk_32f_stddev_and_mean_32f_x2(x.second_out, x.out, x.a, x.n); }},
    {"dot_product f32", "dot_product", "f32", "", false,
     [](const volk_call& x) { volk_32f_x2_dot_prod_32f(x.out, x.a, x.b, x.n); }},
    {"dot_product fc32", "dot_product", "fc32", "", false,
     [](const volk_call& x) { volk_32fc_x2_dot_prod_32fc(x.out, x.a, x.b, x.n); }},
    {"dot_product fc32*conj", "dot_product", "fc32", "", true,
     [](const volk_call& x) { volk_32fc_x2_conjugate_dot_prod_32fc(x.out, x.a, x.b, x.n); }},
    {"dot_product f32*fc32", "dot_product", "f32", "fc32", false,
     [](const volk_call& x) { volk_32fc_32f_dot_prod_32fc(x.out, x.b, x.a, x.n); }},
    {"min_every f32", "min_every", "f32", "", false,
     [](const volk_call& x) { volk_32f_x2_min_32f(x.out, x.a, x.b, x.n); }},
    {"max_every f32", "max_every", "f32", "", false,
     [](const volk_call& x) { volk_32f_x2_max_32f(x.out, x.a, x.b, x.n); }},
    {"max_every f64", "max_every", "f64", "", false,
     [](const volk_call& x) { volk_64f_x2_max_64f(x.out, x.a, x.b, x.n); }},
};
// clang-format on

/// The memory is kept, since touching its pages takes longer than filling them.
char* filled_input(int index, const pattern& samples)
{
    static std::array<volk::vector<char>, 2> inputs;
    inputs.at(index).resize(input_bytes);
    samples.write(inputs.at(index).data(), 0, input_bytes / samples.sample_bytes);
    return inputs.at(index).data();
}

/// One job's inputs and outputs, for each contestant in turn.
struct contest {
    explicit contest(const job& what)
        : task(what), ours(task.reduction, task.window, task.opts),
          samples(input_bytes / std::max(size_of(task.type(0)), size_of(task.type(1)))),
          inputs{{task.type(0), 0}, {task.type(1), 1}}, a(filled_input(0, inputs[0])),
          b(task.inputs() == 2 ? filled_input(1, inputs[1]) : a)
    {
        for (std::size_t port = 0; port < ours.ports().size(); ++port)
            out.at(port).resize(samples / task.window * size_of(ours.ports()[port].type));
    }

    char* result(std::size_t port, std::uint64_t index)
    {
        return port < ours.ports().size()
                   ? out.at(port).data() + index * size_of(ours.ports()[port].type)
                   : nullptr;
    }

    void run_ours()
    {
        ours.run_on_host({a, task.inputs() == 2 ? b : nullptr}, {result(0, 0), result(1, 0)},
                         samples / task.window);
    }

    void run_volk(const pairing& pair)
    {
        const std::uint64_t n = task.elementwise() ? samples : task.window;
        const std::size_t a_step = n * size_of(task.type(0));
        const std::size_t b_step = n * size_of(task.type(1));
        const std::size_t out_step = result(0, 1) - result(0, 0);
        const std::size_t second_step = result(1, 1) - result(1, 0);
        volk_call call{{a}, {b}, {result(0, 0)}, {result(1, 0)}, static_cast<unsigned>(n)};
        for (std::uint64_t done = 0; done < samples; done += n) {
            pair.kernel(call);
            call.a.address += a_step;
            call.b.address += b_step;
            call.out.address += out_step;
            call.second_out.address += second_step;
        }
    }

    /// Times one pass, and checks some of its results, which it first spoils.
    double seconds(const std::function<void()>& pass, double extra_relative_error)
    {
        const std::uint64_t last = samples / task.window - 1;
        const auto sampled = {std::uint64_t{0}, last / 7, last / 3, last};
        for (const std::uint64_t index : sampled)
            for (std::size_t port = 0; port < ours.ports().size(); ++port)
                std::memset(result(port, index), 0xff, size_of(ours.ports()[port].type));
        const double began = now();
        pass();
        const double took = now() - began;
        for (const std::uint64_t index : sampled) {
            const std::vector<answer> right = expected(task, inputs, index * task.window);
            for (std::size_t port = 0; port < ours.ports().size(); ++port)
                require_answer(task, right.at(port), result(port, index), ours.ports()[port].type,
                               extra_relative_error);
        }
        return took;
    }

    job task;
    reducer ours;
    std::uint64_t samples;
    streams inputs;
    char* a;
    char* b;
    std::array<volk::vector<char>, 2> out;
};

/// The two take turns, so that a busy machine slows both alike.
figures run_pair(const pairing& pair, const job& task)
{
    contest match(task);
    std::vector<double> ours;
    std::vector<double> theirs;
    for (int pass = 0; pass < timed_passes; ++pass) {
        ours.push_back(match.seconds([&] { match.run_ours(); }, 0));
        theirs.push_back(match.seconds([&] { match.run_volk(pair); }, peer_error));
    }
    const double gigabytes = match.samples * task.sample_bytes() / 1e9;
    return {{"gbps", gigabytes / median(ours)}, {"volk_gbps", gigabytes / median(theirs)}};
}

} // namespace

void add_volk(suite& cases)
{
    for (const pairing& pair : pairings) {
        for (const std::uint64_t window : {usual_window, std::uint64_t{1} << 16}) {
            job task(pair.reduction, pair.dtype, window);
            task.opts.dtype_b = pair.dtype_b;
            task.opts.conjugate = pair.conjugate;
            if (task.reduction == "mean_stddev")
                task.opts.ddof = 0; // as in VOLK
            const std::string shape = task.elementwise() ? "all" : std::to_string(window);
            cases.push_back({"volk", pair.name + (" " + shape), "cpu",
                             [&pair, task] { return run_pair(pair, task); }});
            if (task.elementwise())
                break;
        }
    }
}

} // namespace bench

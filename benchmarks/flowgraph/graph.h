// SPDX-License-Identifier: GPL-3.0-or-later
// Builds a flowgraph, measures it once it runs steadily, and checks what came out.
#pragma once

#include "common/answers.h"
#include "common/harness.h"
#include "flowgraph/endpoints.h"

#include <gnuradio/cureduce/block.h>
#include <gnuradio/top_block.h>

namespace bench {

constexpr std::uint64_t spectrum_frames = 256;
constexpr std::size_t large_buffer = std::size_t{8} << 20;

/// As a job's backend, these stand for the stock chain, with default buffers and with large ones.
constexpr const char* stock_default = "stock";
constexpr const char* stock_large = "stock_8MiB";

bool is_stock(const std::string& who);
/// Who does each flowgraph: `backend`, our CPU backend and the stock chain with large buffers.
std::vector<std::string> contenders(const std::string& backend);

/// A job on one of our backends. A spectrum has `fft_size` bins.
job on_backend(const std::string& backend, const std::string& reduction, const std::string& dtype,
               std::uint64_t window = usual_window);

/// Up to eight different measurements of one fc32 stream, the first a spectrum.
std::vector<job> measurements(const std::string& who, std::size_t count);

/// Eight inputs, with four taps a bin.
job fx_correlator();

/// Gives a dot product the taps that the checks expect.
void give_taps(job& task);

/// One output port of some block.
struct wire {
    gr::block_sptr block;
    int port = 0;
};

using sources = std::vector<std::shared_ptr<source>>;

std::vector<wire> wires_of(const sources& inputs);

/// One job from its sources to its probes, done by our block or by a stock chain.
struct lane {
    job task;
    sources inputs;
    gr::cureduce::block::sptr ours; ///< null for a stock chain
    std::vector<sample_type> port_types;
    std::vector<std::shared_ptr<probe>> probes;

    /// Samples of each input in one output item.
    std::uint64_t samples_per_result() const;
};

/// Throws unless the items that the lane's probes kept are right.
void verify(const lane& finished);

class graph
{
public:
    graph();
    graph(const graph&) = delete;
    graph& operator=(const graph&) = delete;
    ~graph();

    /// Connects a block's inputs, and gives its first output.
    wire add(const gr::block_sptr& block, const std::vector<wire>& inputs);
    /// The same for a stock block, which gets the chosen buffer.
    wire stock(const gr::block_sptr& block, const std::vector<wire>& inputs);

    /// Adds our block with a probe on each port (a spectrum's first alone), or the stock blocks
    /// that do the same. It reads `through` if given, which must carry what `inputs` give.
    lane add_job(const job& task, const sources& inputs, const std::vector<wire>& through = {});

    /// Starts, and returns once every lane has given a result.
    void start();
    /// Millions of samples a second through all the lanes together.
    double steady_msps() const;
    /// The share of one core, in percent, of all threads but the sources', probes' and this one.
    double cpu_percent(double seconds) const;
    /// Stops, and throws if a block failed, ran on the wrong backend or gave a wrong answer.
    void finish();

    /// The usual measurement, from start() to finish(): `msps` an input and `gbps` in all.
    figures throughput();

    /// The same over a given time, by the mean of all outputs, for a chain whose blocks take long
    /// turns. It adds `msps_a_core`, which is for each second of processor time.
    figures mean_throughput(double seconds);

    /// Waits until `ready`, and throws if one of our blocks fails or that takes far too long.
    void wait_until(const std::function<bool()>& ready) const;
    /// The median rate of a count over a few intervals, after one to warm up.
    double steady_rate(const std::vector<std::function<mark()>>& counts) const;

private:
    lane add_ours(const job& task, const sources& inputs, const std::vector<wire>& wires);
    lane add_stock(const job& task, const sources& inputs, const std::vector<wire>& wires);
    lane add_lane(lane made, const std::vector<wire>& outputs);

    gr::top_block_sptr d_top;
    std::size_t d_stock_buffer_bytes = 0; ///< the least output buffer; 0 is the default
    std::vector<lane> d_lanes;
};

/// A source for each of the job's inputs, with `vlen` samples an item.
sources make_sources(const job& task, feed how = {}, std::size_t vlen = 1);

bool has_stock_chain(const job& task);
/// The outputs of the stock blocks that do a job, in the order of our block's ports.
std::vector<wire> stock_chain(graph& flow, const job& task, const std::vector<wire>& inputs);

void add_throughput(suite& cases, const std::string& backend);
void add_cpu_throughput(suite& cases);
void add_sliding(suite& cases, const std::string& backend);
void add_cpu_sliding(suite& cases);
void add_arrays(suite& cases, const std::string& backend);
void add_cpu_arrays(suite& cases);
void add_fed(suite& cases, const std::string& backend);
void add_sharing(suite& cases, const std::string& backend);
void add_memory(suite& cases, const std::string& backend);
void add_paced(suite& cases, const std::string& who);
void add_latency(suite& cases, const std::string& who);

} // namespace bench

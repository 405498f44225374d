#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Measure the power of a tone in noise, and find the tone in the spectrum."""

from gnuradio import analog, blocks, cureduce, gr

SAMPLE_RATE = 1_024_000
SAMPLES = 2**21
FFT_SIZE = 1024


def main() -> None:
    tone = analog.sig_source_c(SAMPLE_RATE, analog.GR_COS_WAVE, 100_000, 0.5)
    noise = analog.noise_source_c(analog.GR_GAUSSIAN, 1.0, seed=1)
    signal = blocks.add_cc()
    head = blocks.head(gr.sizeof_gr_complex, SAMPLES)

    power = cureduce.power(SAMPLES // 4, "fc32")
    powers = blocks.vector_sink_f()
    spectrum = cureduce.spectrum(FFT_SIZE, SAMPLES // FFT_SIZE, "fc32", db=True)

    flowgraph = gr.top_block()
    flowgraph.connect(tone, (signal, 0))
    flowgraph.connect(noise, (signal, 1))
    flowgraph.connect(signal, head, power, powers)
    flowgraph.connect(head, spectrum)  # outputs are optional: last() has the newest result
    flowgraph.run()

    bins = list(spectrum.last())
    peak = bins.index(max(bins))
    frequency = (peak - FFT_SIZE // 2) * SAMPLE_RATE / FFT_SIZE
    print("backend:", power.backend())
    print("power:", *(f"{value:.3f}" for value in powers.data()))
    print(f"tone: {frequency:.0f} Hz at {bins[peak]:.1f} dB")


if __name__ == "__main__":
    main()

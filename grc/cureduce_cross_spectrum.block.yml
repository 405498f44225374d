# SPDX-License-Identifier: GPL-3.0-or-later
# Written by scripts/generate from lib/catalog/. Edit that, not this file.
id: cureduce_cross_spectrum
label: CUDA Cross Spectrum
category: '[CUDA Reduce]/Spectra and Searches'
flags: [python, cpp]

parameters:
- id: dtype
  label: Input Type
  dtype: enum
  default: fc32
  options: [f32, s8, s16, fc32, cu8, sc8, sc16]
  option_labels: [f32 (float), s8 (integer), s16 (integer), fc32 (complex float), cu8 (RTL-SDR bytes), sc8 (complex integer), sc16 (complex integer)]
  option_attributes:
    port: [float, byte, short, complex, s8, sc8, sc16]
    lanes: [1, 1, 1, 1, 2, 1, 1]
    size: [4, 1, 2, 8, 2, 2, 4]
  hide: none
- id: out
  label: Output Type
  dtype: enum
  default: fc32
  options: [fc32, fc64]
  option_labels: [fc32 (complex float), fc64 (complex float)]
  option_attributes:
    port: [complex, complex]
    lanes: [1, 2]
    size: [8, 16]
  hide: ${ 'none' if out != 'fc32' else 'part' }
- id: fft_size
  label: FFT Size
  dtype: real
  default: '1024'
  hide: none
- id: window
  label: Frames Averaged
  dtype: real
  default: '256'
  hide: none
- id: sample_rate
  label: Sample Rate
  dtype: real
  default: vars().get('samp_rate', 0)
  hide: none
  options: ['vars().get(''samp_rate'', 0)', '0']
  option_labels: [samp_rate, 0 (full speed)]
- id: taper
  label: Taper
  dtype: enum
  default: hann
  hide: none
  options: [hann, rect, hamming, blackman, blackman_harris, flattop, bartlett, kaiser_6.76, nuttall, nuttall_cfd, parzen, riemann, welch, custom]
  option_labels: [Hann, Rectangular, Hamming, Blackman, Blackman-Harris, Flat top, Bartlett, 'Kaiser, β = 6.76', Nuttall, 'Nuttall, continuous', Parzen, Riemann, Welch, Custom]
- id: taper_values
  label: Taper Values
  dtype: real_vector
  default: ''
  hide: ${ ('none') if taper == 'custom' else 'all' }
- id: overlap
  label: Overlap
  dtype: real
  default: '0'
  hide: ${ 'none' if overlap != 0 else 'part' }
- id: taps_per_bin
  label: Taps per Bin
  dtype: real
  default: '1'
  hide: ${ 'none' if taps_per_bin != 1 else 'part' }
- id: scaling
  label: Scaling
  dtype: enum
  default: spectrum
  hide: ${ 'none' if scaling != 'spectrum' else 'part' }
  options: [spectrum, density]
  option_labels: [Power in a bin, Power per hertz]
- id: inputs
  label: Inputs
  dtype: real
  default: '2'
  hide: none
- id: interleaved
  label: Interleaved
  dtype: bool
  default: 'False'
  hide: ${ 'none' if interleaved != False else 'part' }
  options: ['False', 'True']
  option_labels: ['No', 'Yes']
- id: normalize
  label: Normalize
  dtype: bool
  default: 'False'
  hide: ${ 'none' if normalize != False else 'part' }
  options: ['False', 'True']
  option_labels: ['No', 'Yes']
- id: triangle
  label: Triangle
  dtype: bool
  default: 'False'
  hide: ${ 'none' if triangle != False else 'part' }
  options: ['False', 'True']
  option_labels: ['No', 'Yes']
- id: scale
  label: Scale (÷ 2^n)
  dtype: int
  default: '0'
  hide: ${ 'none' if scale != 0 else 'part' }
  category: Advanced
- id: full_scale
  label: Full Scale
  dtype: raw
  default: None
  hide: ${ 'none' if full_scale != None else 'part' }
  options: [None, '''auto''']
  option_labels: [None (raw counts), The type's]
- id: cumulative
  label: Cumulative
  dtype: bool
  default: 'False'
  hide: ${ 'none' if cumulative != False else 'part' }
  options: ['False', 'True']
  option_labels: ['No', 'Yes']
  category: Control
- id: tail
  label: Unfinished Window
  dtype: enum
  default: drop
  hide: ${ 'none' if tail != 'drop' else 'part' }
  options: [drop, emit]
  option_labels: [Drop, Emit]
  category: Control
- id: reset_tag
  label: Reset Tag
  dtype: string
  default: ''
  hide: ${ 'none' if reset_tag != '' else 'part' }
  category: Control
- id: rate_tag
  label: Rate Tag
  dtype: string
  default: rx_rate
  hide: ${ 'none' if rate_tag != 'rx_rate' else 'part' }
  category: Control
- id: backend
  label: Backend
  dtype: enum
  default: auto
  hide: ${ 'none' if backend != 'auto' else 'part' }
  options: [auto, cuda, cpu]
  option_labels: [Automatic, CUDA, CPU]
  category: Advanced
- id: device
  label: CUDA Device
  dtype: int
  default: '0'
  hide: ${ 'none' if device != 0 else 'part' }
  category: Advanced
- id: max_latency
  label: Max Latency (s)
  dtype: real
  default: '0.01'
  hide: ${ 'none' if max_latency != 0.01 else 'part' }
  category: Advanced
- id: batch_bytes
  label: 'Batch Bytes (0: auto)'
  dtype: real
  default: '0'
  hide: ${ 'none' if batch_bytes != 0 else 'part' }
  category: Advanced
- id: transfer
  label: Transfer to GPU
  dtype: enum
  default: auto
  hide: ${ 'none' if transfer != 'auto' else 'part' }
  options: [auto, staged]
  option_labels: [Automatic, Staged]
  category: Advanced
- id: threads
  label: 'CPU Threads (0: all)'
  dtype: real
  default: '0'
  hide: ${ 'none' if threads != 0 else 'part' }
  category: Advanced

inputs:
- label: in
  domain: stream
  dtype: ${ dtype.port }
  vlen: ${ 1 * (round(inputs) if interleaved else 1) * dtype.lanes }
  multiplicity: ${ 1 if interleaved else round(inputs) }
- id: reset
  domain: message
  optional: true

outputs:
- label: matrix
  domain: stream
  dtype: ${ out.port }
  vlen: ${ (round(fft_size) if 'c' in dtype else round(fft_size) // 2) * (round(inputs) * (round(inputs) + 1) // 2 if triangle else round(inputs)**2) * out.lanes }
  optional: true
- id: result
  domain: message
  optional: true

asserts:
- ${ 'FFT Size is a whole number' and (abs(fft_size - round(fft_size)) <= 1e-13 * max(abs(fft_size), 1)) }
- ${ 'FFT Size is 16 to 2^20' and (16 <= round(fft_size) <= 1048576) }
- ${ 'Frames Averaged is a whole number' and (abs(window - round(window)) <= 1e-13 * max(abs(window), 1)) }
- ${ 'Frames Averaged is a whole number from 1 to 2^40' and (1 <= round(window) <= 1099511627776) }
- ${ 'A result covers at most 2^40 samples' and (round(window) <= 2**40) }
- ${ 'Sample Rate is 0 or more, and finite' and (0 <= sample_rate < 1e999) }
- ${ 'There are as many Taper Values as FFT Size times Taps per Bin, with a finite sum that is not 0' and (taper != 'custom' or len(taper_values) == round(fft_size) * round(taps_per_bin) and 0 < abs(sum(taper_values)) < 1e999) }
- ${ 'Overlap is 0 to 1' and (0 <= overlap <= 1) }
- ${ 'Overlap leaves frames at least one sample apart' and (round(overlap * round(fft_size)) < round(fft_size)) }
- ${ 'Taps per Bin is a whole number' and (abs(taps_per_bin - round(taps_per_bin)) <= 1e-13 * max(abs(taps_per_bin), 1)) }
- ${ 'Taps per Bin is 1 to 16' and (1 <= round(taps_per_bin) <= 16) }
- ${ 'A Scaling per hertz needs a Sample Rate' and (scaling != 'density' or sample_rate > 0) }
- ${ 'Inputs is a whole number' and (abs(inputs - round(inputs)) <= 1e-13 * max(abs(inputs), 1)) }
- ${ 'There are 1 to 1024 Inputs' and (1 <= round(inputs) <= 1024) }
- ${ 'A result is at most 256 MiB' and ((round(fft_size) if 'c' in dtype else round(fft_size) // 2) * (round(inputs) * (round(inputs) + 1) // 2 if triangle else round(inputs)**2) * out.size <= 2**28) }
- ${ 'Scale is -63 to 63' and (-63 <= scale <= 63) }
- ${ "Full Scale is 'auto' or a positive number" and (full_scale in (None, 'auto') or 1e-50 <= full_scale <= 1e+50) }
- ${ 'A normalised result has no Full Scale' and (full_scale is None or not normalize) }
- ${ 'CUDA Device is 0 to 2^31 − 1' and (0 <= device <= 2147483647) }
- ${ 'Max Latency is 0 to 3600' and (0 <= max_latency <= 3600) }
- ${ 'Batch Bytes is a whole number' and (abs(batch_bytes - round(batch_bytes)) <= 1e-13 * max(abs(batch_bytes), 1)) }
- ${ 'Batch Bytes is 0 to 2^28' and (0 <= round(batch_bytes) <= 268435456) }
- ${ 'CPU Threads is a whole number' and (abs(threads - round(threads)) <= 1e-13 * max(abs(threads), 1)) }
- ${ 'CPU Threads is 0 to 2^31 − 1' and (0 <= round(threads) <= 2147483647) }
- "${ 'A large FFT Size is a multiple of a power of two, so that a buffer fits in 1 GiB' and (all(map(lambda size: __import__('math').lcm(size, __import__('mmap').PAGESIZE) <= 2**30, [(round(fft_size) if 'c' in dtype else round(fft_size) // 2) * (round(inputs) * (round(inputs) + 1) // 2 if triangle else round(inputs)**2) * out.size, 1 * (round(inputs) if interleaved else 1) * dtype.size]))) }"

templates:
  imports: from gnuradio import cureduce
  make: |-
    cureduce.cross_spectrum(
        ${fft_size},
        ${window},
        dtype="${ dtype }",
        out="${ out() }",
        sample_rate=${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate },
        taper=${ taper_values if taper() == 'custom' else repr(str(taper)) },
        overlap=${overlap},
        taps_per_bin=${taps_per_bin},
        scaling="${scaling}",
        inputs=${inputs},
        interleaved=${interleaved},
        normalize=${normalize},
        triangle=${triangle},
        scale=${scale},
        full_scale=${ full_scale if full_scale() is not None else None },
        cumulative=${cumulative},
        tail="${tail}",
        reset_tag=${reset_tag},
        rate_tag=${rate_tag},
        backend="${backend}",
        device=${device},
        max_latency=${max_latency},
        batch_bytes=${batch_bytes},
        transfer="${transfer}",
        threads=${threads},
    )
  callbacks:
  - try_set_window(${window})
  - try_set_sample_rate(${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate })
  - warn_of_fixed("${ 'FFT_SIZE'.casefold() }", (${ context['FFT_SIZE'.casefold()] }))
  - warn_of_fixed("${ 'TAPER_VALUES'.casefold() }", (${ context['TAPER_VALUES'.casefold()] }))
  - warn_of_fixed("${ 'OVERLAP'.casefold() }", (${ context['OVERLAP'.casefold()] }))
  - warn_of_fixed("${ 'TAPS_PER_BIN'.casefold() }", (${ context['TAPS_PER_BIN'.casefold()] }))
  - warn_of_fixed("${ 'INPUTS'.casefold() }", (${ context['INPUTS'.casefold()] }))
  - warn_of_fixed("${ 'INTERLEAVED'.casefold() }", (${ context['INTERLEAVED'.casefold()] }))
  - warn_of_fixed("${ 'NORMALIZE'.casefold() }", (${ context['NORMALIZE'.casefold()] }))
  - warn_of_fixed("${ 'TRIANGLE'.casefold() }", (${ context['TRIANGLE'.casefold()] }))
  - warn_of_fixed("${ 'SCALE'.casefold() }", (${ context['SCALE'.casefold()] }))
  - warn_of_fixed("${ 'FULL_SCALE'.casefold() }", (${ context['FULL_SCALE'.casefold()] }))
  - warn_of_fixed("${ 'CUMULATIVE'.casefold() }", (${ context['CUMULATIVE'.casefold()] }))
  - warn_of_fixed("${ 'RESET_TAG'.casefold() }", (${ context['RESET_TAG'.casefold()] }))
  - warn_of_fixed("${ 'RATE_TAG'.casefold() }", (${ context['RATE_TAG'.casefold()] }))
  - warn_of_fixed("${ 'DEVICE'.casefold() }", (${ context['DEVICE'.casefold()] }))
  - warn_of_fixed("${ 'MAX_LATENCY'.casefold() }", (${ context['MAX_LATENCY'.casefold()] }))
  - warn_of_fixed("${ 'BATCH_BYTES'.casefold() }", (${ context['BATCH_BYTES'.casefold()] }))
  - warn_of_fixed("${ 'THREADS'.casefold() }", (${ context['THREADS'.casefold()] }))

cpp_templates:
  includes: ['#include <gnuradio/cureduce/blocks.h>']
  declarations: cureduce::cross_spectrum::sptr ${id};
  make: |-
    cureduce::options ${id}_options;
    ${id}_options.dtype = "${ dtype }";
    ${id}_options.out = "${ out() }";
    ${id}_options.sample_rate = ${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate if any(map(str.isalpha, sample_rate)) else sample_rate() };
    % if taper() != 'custom':
    ${id}_options.taper = "${taper}";
    % endif
    % if taper() == 'custom':
    ${id}_options.taper_values = std::vector<double>${ '(std::begin(%s), std::end(%s))' % (taper_values, taper_values) if taper_values.isidentifier() else '{%s}' % ', '.join(map(lambda x: repr(float(x)), taper_values())) };
    % endif
    ${id}_options.overlap = ${ overlap if any(map(str.isalpha, overlap)) else overlap() };
    ${id}_options.taps_per_bin = ${ taps_per_bin if taps_per_bin.isdigit() else 'cureduce::whole_number("taps_per_bin", %s)' % (taps_per_bin if any(map(str.isalpha, taps_per_bin)) else taps_per_bin()) };
    ${id}_options.scaling = "${scaling}";
    ${id}_options.inputs = ${ inputs if inputs.isdigit() else 'cureduce::whole_number("inputs", %s)' % (inputs if any(map(str.isalpha, inputs)) else inputs()) };
    ${id}_options.interleaved = ${interleaved};
    ${id}_options.normalize = ${normalize};
    ${id}_options.triangle = ${triangle};
    ${id}_options.scale = ${ scale if any(map(str.isalpha, scale)) else scale() };
    % if full_scale() is not None:
    ${id}_options.full_scale = ${ '"auto"' if full_scale() == 'auto' else 'double(%s)' % (full_scale if any(map(str.isalpha, full_scale)) else full_scale()) };
    % endif
    ${id}_options.cumulative = ${cumulative};
    ${id}_options.tail = "${tail}";
    ${id}_options.reset_tag = ${ reset_tag if reset_tag.isidentifier() else 'R"(%s)"' % reset_tag() };
    ${id}_options.rate_tag = ${ rate_tag if rate_tag.isidentifier() else 'R"(%s)"' % rate_tag() };
    ${id}_options.backend = "${backend}";
    ${id}_options.device = ${ device if any(map(str.isalpha, device)) else device() };
    ${id}_options.max_latency = ${ max_latency if any(map(str.isalpha, max_latency)) else max_latency() };
    ${id}_options.batch_bytes = ${ batch_bytes if batch_bytes.isdigit() else 'cureduce::whole_number("batch_bytes", %s)' % (batch_bytes if any(map(str.isalpha, batch_bytes)) else batch_bytes()) };
    ${id}_options.transfer = "${transfer}";
    ${id}_options.threads = ${ threads if threads.isdigit() else 'cureduce::whole_number("threads", %s)' % (threads if any(map(str.isalpha, threads)) else threads()) };
    this->${id} = cureduce::cross_spectrum::make(${ fft_size if fft_size.isdigit() else 'cureduce::whole_number("fft_size", %s)' % (fft_size if any(map(str.isalpha, fft_size)) else fft_size()) }, ${ window if window.isdigit() else 'cureduce::whole_number("window", %s)' % (window if any(map(str.isalpha, window)) else window()) }, ${id}_options);
  callbacks:
  - try_set_window(${ window if any(map(str.isalpha, window)) else window() })
  - try_set_sample_rate(${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate if any(map(str.isalpha, sample_rate)) else sample_rate() })
  - warn_of_fixed("${ 'FFT_SIZE'.casefold() }" /* ${ context['FFT_SIZE'.casefold()] } */)
  - warn_of_fixed("${ 'TAPER_VALUES'.casefold() }" /* ${ context['TAPER_VALUES'.casefold()] } */)
  - warn_of_fixed("${ 'OVERLAP'.casefold() }" /* ${ context['OVERLAP'.casefold()] } */)
  - warn_of_fixed("${ 'TAPS_PER_BIN'.casefold() }" /* ${ context['TAPS_PER_BIN'.casefold()] } */)
  - warn_of_fixed("${ 'INPUTS'.casefold() }" /* ${ context['INPUTS'.casefold()] } */)
  - warn_of_fixed("${ 'INTERLEAVED'.casefold() }" /* ${ context['INTERLEAVED'.casefold()] } */)
  - warn_of_fixed("${ 'NORMALIZE'.casefold() }" /* ${ context['NORMALIZE'.casefold()] } */)
  - warn_of_fixed("${ 'TRIANGLE'.casefold() }" /* ${ context['TRIANGLE'.casefold()] } */)
  - warn_of_fixed("${ 'SCALE'.casefold() }" /* ${ context['SCALE'.casefold()] } */)
  - warn_of_fixed("${ 'FULL_SCALE'.casefold() }" /* ${ context['FULL_SCALE'.casefold()] } */)
  - warn_of_fixed("${ 'CUMULATIVE'.casefold() }" /* ${ context['CUMULATIVE'.casefold()] } */)
  - warn_of_fixed("${ 'RESET_TAG'.casefold() }" /* ${ context['RESET_TAG'.casefold()] } */)
  - warn_of_fixed("${ 'RATE_TAG'.casefold() }" /* ${ context['RATE_TAG'.casefold()] } */)
  - warn_of_fixed("${ 'DEVICE'.casefold() }" /* ${ context['DEVICE'.casefold()] } */)
  - warn_of_fixed("${ 'MAX_LATENCY'.casefold() }" /* ${ context['MAX_LATENCY'.casefold()] } */)
  - warn_of_fixed("${ 'BATCH_BYTES'.casefold() }" /* ${ context['BATCH_BYTES'.casefold()] } */)
  - warn_of_fixed("${ 'THREADS'.casefold() }" /* ${ context['THREADS'.casefold()] } */)
  packages: [gnuradio-cureduce]
  link: ['gnuradio::gnuradio-cureduce']
  translations:
    = True;: = true;
    = False;: = false;

documentation: |-
  An FX correlator: the spectrum of each input, and then every pair's mean product. A result is a matrix for each bin, row by row, whose diagonal is the mean that spectrum gives.

  Formula:
      X = FFT(taper · frame) / Σ taper
      V[i, j] = Σ X_i · conj(X_j) / n

  Parameters that follow their variables while running:
  • Frames Averaged: Frames in each result.
  • Sample Rate: Input items a second, or 0 if unknown. It sizes batches and buffers for Max Latency, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
  • A bad new value is logged, and the old one stays. A good one applies at the next window boundary.

  Parameters that are read once, at the start:
  • Input Type: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum. Each cu8 byte means byte − 127.5.
  • Output Type: The output's type.
  • FFT Size: Samples in a frame, and bins in a result; not only powers of two. Real input gives half as many bins, from DC up.
  • Taper: A taper of gnuradio.fft.window, or FFT Size × Taps per Bin numbers, which are the weights as they stand.
  • Taper Values: FFT Size × Taps per Bin numbers that replace Taper.
  • Overlap: Below 1. Frames start FFT Size − round(Overlap × FFT Size) samples apart.
  • Taps per Bin: Above 1 it is a polyphase filter bank, whose bins are flatter and leak far less. A frame then reads that many times FFT Size samples.
  • Scaling: With spectrum a centred tone reads its power. With density noise reads its power per hertz, which needs Sample Rate.
  • Inputs: The number of antennas, or other inputs.
  • Interleaved: One port carries all the inputs: each sample or bin of an item is one of each input in turn.
  • Normalize: Divides V[i, j] by √(V[i, i]·V[j, j]), and gives 0 where that is 0.
  • Triangle: Keeps only j ≤ i, with V[i, j] at i·(i + 1)/2 + j.
  • Scale: The result is divided by 2 to this power, as with NPP's nScaleFactor.
  • Full Scale: Samples are divided by it, so decibels are dBFS. With "auto" it is 127.5 for cu8, 2^(bits − 1) for other integers, and 1 for floats.
  • Cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
  • Unfinished Window: An unfinished window at the end of the stream or at a reset is dropped and counted, or emitted with a count tag.
  • Reset Tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
  • Rate Tag: A tag with this key gives the input's rate, in place of Sample Rate. Make it empty behind a decimator, since no stock block corrects rx_rate.
  • Backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
  • CUDA Device: The CUDA device's index.
  • Max Latency: Seconds that a finished window may wait for a batch to fill.
  • Batch Bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream buffer, in place of Sample Rate.
  • Transfer to GPU: A staged transfer copies input through the block's own pinned memory, and never pins the upstream buffer.
  • CPU Threads: The most threads that work on the CPU may use, or 0 for every core that the process may run on. Results do not depend on it.

  Ports:
  • matrix: A complex vector, with a matrix for each bin.
  • result: a dict with the newest value of each output. A Function Probe can call last.
  • reset: a message from a button or a strobe starts a new window and clears what is cumulative.
  • Stock blocks lack some types, so these ports are vectors: fc64 is complex × 2, cu8 is byte × 2.
file_format: 1

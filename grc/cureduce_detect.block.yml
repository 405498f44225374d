# SPDX-License-Identifier: GPL-3.0-or-later
# Written by scripts/generate from lib/catalog/. Edit that, not this file.
id: cureduce_detect
label: CUDA Detect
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
  default: f32
  options: [f32, f64]
  option_labels: [f32 (float), f64 (float)]
  option_attributes:
    port: [float, float]
    lanes: [1, 2]
    size: [4, 8]
  hide: ${ 'none' if out != 'f32' else 'part' }
- id: fft_size
  label: FFT Size
  dtype: real
  default: '1024'
  hide: none
- id: window
  label: Frames in a Row
  dtype: real
  default: '4'
  hide: none
- id: sample_rate
  label: Sample Rate
  dtype: real
  default: vars().get('samp_rate', 0)
  hide: none
  options: ['vars().get(''samp_rate'', 0)', '0']
  option_labels: [samp_rate, 0 (full speed)]
- id: history
  label: History (rows)
  dtype: real
  default: '1024'
  hide: ${ 'none' if history != 1024 else 'part' }
- id: hold
  label: Hold (samples)
  dtype: real
  default: '0'
  hide: ${ 'none' if hold != 0 else 'part' }
- id: min_snr_db
  label: Min SNR (dB)
  dtype: raw
  default: None
  hide: ${ 'none' if min_snr_db != None else 'part' }
  options: [None]
  option_labels: [Any]
- id: db
  label: Decibels
  dtype: bool
  default: 'False'
  hide: ${ 'none' if db != False else 'part' }
  options: ['False', 'True']
  option_labels: ['No', 'Yes']
- id: full_scale
  label: Full Scale
  dtype: raw
  default: None
  hide: ${ 'none' if full_scale != None else 'part' }
  options: [None, '''auto''']
  option_labels: [None (raw counts), The type's]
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
  vlen: ${ 1 * dtype.lanes }
- id: reset
  domain: message
  optional: true

outputs:
- label: floor
  domain: stream
  dtype: ${ out.port }
  vlen: ${ (round(fft_size) if 'c' in dtype else round(fft_size) // 2) * out.lanes }
  optional: true
- id: result
  domain: message
  optional: true
- id: detection
  domain: message
  optional: true

asserts:
- ${ 'FFT Size is a whole number' and (abs(fft_size - round(fft_size)) <= 1e-13 * max(abs(fft_size), 1)) }
- ${ 'FFT Size is 16 to 2^20' and (16 <= round(fft_size) <= 1048576) }
- ${ 'Frames in a Row is a whole number' and (abs(window - round(window)) <= 1e-13 * max(abs(window), 1)) }
- ${ 'Frames in a Row is a whole number from 1 to 2^40' and (1 <= round(window) <= 1099511627776) }
- ${ 'FFT Size times Frames in a Row is at most 2^23' and (round(fft_size) * round(window) <= 2**23) }
- ${ 'Sample Rate is 0 or more, and finite' and (0 <= sample_rate < 1e999) }
- ${ 'History is a whole number' and (abs(history - round(history)) <= 1e-13 * max(abs(history), 1)) }
- ${ 'History is 16 to 2^20' and (16 <= round(history) <= 1048576) }
- ${ 'History times the number of bins is at most 2^26' and (round(history) * (round(fft_size) if 'c' in dtype else round(fft_size) // 2) <= 2**26) }
- ${ 'Hold is a whole number' and (abs(hold - round(hold)) <= 1e-13 * max(abs(hold), 1)) }
- ${ 'Hold is 0 to 2^40' and (0 <= round(hold) <= 1099511627776) }
- ${ 'Min SNR is -1000 to 1000' and (min_snr_db is None or -1000 <= min_snr_db <= 1000) }
- ${ "Full Scale is 'auto' or a positive number" and (full_scale in (None, 'auto') or 1e-50 <= full_scale <= 1e+50) }
- ${ 'CUDA Device is 0 to 2^31 − 1' and (0 <= device <= 2147483647) }
- ${ 'Max Latency is 0 to 3600' and (0 <= max_latency <= 3600) }
- ${ 'Batch Bytes is a whole number' and (abs(batch_bytes - round(batch_bytes)) <= 1e-13 * max(abs(batch_bytes), 1)) }
- ${ 'Batch Bytes is 0 to 2^28' and (0 <= round(batch_bytes) <= 268435456) }
- ${ 'CPU Threads is a whole number' and (abs(threads - round(threads)) <= 1e-13 * max(abs(threads), 1)) }
- ${ 'CPU Threads is 0 to 2^31 − 1' and (0 <= round(threads) <= 2147483647) }
- "${ 'A large FFT Size is a multiple of a power of two, so that a buffer fits in 1 GiB' and (all(map(lambda size: __import__('math').lcm(size, __import__('mmap').PAGESIZE) <= 2**30, [(round(fft_size) if 'c' in dtype else round(fft_size) // 2) * out.size, 1 * dtype.size]))) }"

templates:
  imports: from gnuradio import cureduce
  make: |-
    cureduce.detect(
        ${fft_size},
        ${window},
        dtype="${ dtype }",
        out="${ out() }",
        sample_rate=${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate },
        history=${history},
        hold=${hold},
        min_snr_db=${ min_snr_db if min_snr_db() is not None else None },
        db=${db},
        full_scale=${ full_scale if full_scale() is not None else None },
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
  - try_set_sample_rate(${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate })
  - try_set_min_snr_db(${min_snr_db})
  - warn_of_fixed("${ 'FFT_SIZE'.casefold() }", (${ context['FFT_SIZE'.casefold()] }))
  - warn_of_fixed("${ 'WINDOW'.casefold() }", (${ context['WINDOW'.casefold()] }))
  - warn_of_fixed("${ 'HISTORY'.casefold() }", (${ context['HISTORY'.casefold()] }))
  - warn_of_fixed("${ 'HOLD'.casefold() }", (${ context['HOLD'.casefold()] }))
  - warn_of_fixed("${ 'DB'.casefold() }", (${ context['DB'.casefold()] }))
  - warn_of_fixed("${ 'FULL_SCALE'.casefold() }", (${ context['FULL_SCALE'.casefold()] }))
  - warn_of_fixed("${ 'RESET_TAG'.casefold() }", (${ context['RESET_TAG'.casefold()] }))
  - warn_of_fixed("${ 'RATE_TAG'.casefold() }", (${ context['RATE_TAG'.casefold()] }))
  - warn_of_fixed("${ 'DEVICE'.casefold() }", (${ context['DEVICE'.casefold()] }))
  - warn_of_fixed("${ 'MAX_LATENCY'.casefold() }", (${ context['MAX_LATENCY'.casefold()] }))
  - warn_of_fixed("${ 'BATCH_BYTES'.casefold() }", (${ context['BATCH_BYTES'.casefold()] }))
  - warn_of_fixed("${ 'THREADS'.casefold() }", (${ context['THREADS'.casefold()] }))

cpp_templates:
  includes: ['#include <gnuradio/cureduce/blocks.h>']
  declarations: cureduce::detect::sptr ${id};
  make: |-
    cureduce::options ${id}_options;
    ${id}_options.dtype = "${ dtype }";
    ${id}_options.out = "${ out() }";
    ${id}_options.sample_rate = ${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate if any(map(str.isalpha, sample_rate)) else sample_rate() };
    ${id}_options.history = ${ history if history.isdigit() else 'cureduce::whole_number("history", %s)' % (history if any(map(str.isalpha, history)) else history()) };
    ${id}_options.hold = ${ hold if hold.isdigit() else 'cureduce::whole_number("hold", %s)' % (hold if any(map(str.isalpha, hold)) else hold()) };
    % if min_snr_db() is not None:
    ${id}_options.min_snr_db = ${ min_snr_db if any(map(str.isalpha, min_snr_db)) else min_snr_db() };
    % endif
    ${id}_options.db = ${db};
    % if full_scale() is not None:
    ${id}_options.full_scale = ${ '"auto"' if full_scale() == 'auto' else 'double(%s)' % (full_scale if any(map(str.isalpha, full_scale)) else full_scale()) };
    % endif
    ${id}_options.tail = "${tail}";
    ${id}_options.reset_tag = ${ reset_tag if reset_tag.isidentifier() else 'R"(%s)"' % reset_tag() };
    ${id}_options.rate_tag = ${ rate_tag if rate_tag.isidentifier() else 'R"(%s)"' % rate_tag() };
    ${id}_options.backend = "${backend}";
    ${id}_options.device = ${ device if any(map(str.isalpha, device)) else device() };
    ${id}_options.max_latency = ${ max_latency if any(map(str.isalpha, max_latency)) else max_latency() };
    ${id}_options.batch_bytes = ${ batch_bytes if batch_bytes.isdigit() else 'cureduce::whole_number("batch_bytes", %s)' % (batch_bytes if any(map(str.isalpha, batch_bytes)) else batch_bytes()) };
    ${id}_options.transfer = "${transfer}";
    ${id}_options.threads = ${ threads if threads.isdigit() else 'cureduce::whole_number("threads", %s)' % (threads if any(map(str.isalpha, threads)) else threads()) };
    this->${id} = cureduce::detect::make(${ fft_size if fft_size.isdigit() else 'cureduce::whole_number("fft_size", %s)' % (fft_size if any(map(str.isalpha, fft_size)) else fft_size()) }, ${ window if window.isdigit() else 'cureduce::whole_number("window", %s)' % (window if any(map(str.isalpha, window)) else window()) }, ${id}_options);
  callbacks:
  - try_set_sample_rate(${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate if any(map(str.isalpha, sample_rate)) else sample_rate() })
  - try_set_min_snr_db(${ 'std::nullopt' if min_snr_db() is None else min_snr_db if any(map(str.isalpha, min_snr_db)) else min_snr_db() })
  - warn_of_fixed("${ 'FFT_SIZE'.casefold() }" /* ${ context['FFT_SIZE'.casefold()] } */)
  - warn_of_fixed("${ 'WINDOW'.casefold() }" /* ${ context['WINDOW'.casefold()] } */)
  - warn_of_fixed("${ 'HISTORY'.casefold() }" /* ${ context['HISTORY'.casefold()] } */)
  - warn_of_fixed("${ 'HOLD'.casefold() }" /* ${ context['HOLD'.casefold()] } */)
  - warn_of_fixed("${ 'DB'.casefold() }" /* ${ context['DB'.casefold()] } */)
  - warn_of_fixed("${ 'FULL_SCALE'.casefold() }" /* ${ context['FULL_SCALE'.casefold()] } */)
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
  Finds transmissions of any form, and sends a box for each: its start, length, band, SNR and power. It learns the noise floor by itself, and gives that in the units of spectrum.

  Formula:
      a row = spectrum's mean over some frames that overlap by half
      snr = the signal's mean power in a box / the floor's

  Parameters that follow their variables while running:
  • Sample Rate: Input items a second, or 0 if unknown. It sizes batches and buffers for Max Latency, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
  • Min SNR: Weaker boxes are dropped.
  • A bad new value is logged, and the old one stays. A good one applies at the next window boundary.

  Parameters that are read once, at the start:
  • Input Type: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum. Each cu8 byte means byte − 127.5.
  • Output Type: The output's type.
  • FFT Size: Samples in a frame, and bins in a result; not only powers of two. Real input gives half as many bins, from DC up.
  • Frames in a Row: Frames in each row of the spectrogram. They overlap by half.
  • History: Rows from which the floor is learnt. A box comes within so many rows of its end, and one that lasts longer comes in pieces.
  • Hold: Gaps of up to so many samples do not end a box, as on-off keying needs.
  • Decibels: Gives the floor in decibels.
  • Full Scale: Samples are divided by it, so decibels are dBFS. With "auto" it is 127.5 for cu8, 2^(bits − 1) for other integers, and 1 for floats.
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
  • floor: The noise floor in each bin, once in each History.
  • result: a dict with the newest value of each output. A Function Probe can call last.
  • detection: a dict for each box: offset, count, low, high, snr_db, power and continues, and time, low_hz and high_hz where known.
  • reset: a message from a button or a strobe starts a new window and clears what is cumulative.
  • Stock blocks lack some types, so these ports are vectors: f64 is float × 2, cu8 is byte × 2.
file_format: 1

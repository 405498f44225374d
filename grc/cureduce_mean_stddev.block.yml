# SPDX-License-Identifier: GPL-3.0-or-later
# Written by scripts/generate from lib/catalog/. Edit that, not this file.
id: cureduce_mean_stddev
label: CUDA Mean and Deviation
category: '[CUDA Reduce]/Statistics'
flags: [python, cpp]

parameters:
- id: dtype
  label: Input Type
  dtype: enum
  default: f32
  options: [f32, f64, s8, s16, fc32, fc64, cu8, sc8, sc16]
  option_labels: [f32 (float), f64 (float), s8 (integer), s16 (integer), fc32 (complex float), fc64 (complex float), cu8 (RTL-SDR bytes), sc8 (complex integer), sc16 (complex integer)]
  option_attributes:
    port: [float, float, byte, short, complex, complex, s8, sc8, sc16]
    lanes: [1, 2, 1, 1, 1, 2, 2, 1, 1]
    size: [4, 8, 1, 2, 8, 16, 2, 2, 4]
    out_menus: [[0, 0], [2, 2], [1, 0], [1, 0], [3, 3], [5, 5], [4, 3], [4, 3], [4, 3]]
  hide: none
- id: out
  label: Output Type
  dtype: enum
  default: auto
  options: [auto, f32, f64, s8, s16, s32, s64, fc32, fc64, sc8, sc16, sc32, sc64]
  option_labels: [Choose from the valid types, f32 (float), f64 (float), s8 (integer), s16 (integer), s32 (integer), s64 (integer), fc32 (complex float), fc64 (complex float), sc8 (complex integer), sc16 (complex integer), sc32 (complex integer), sc64 (complex integer)]
  option_attributes:
    port: [float, float, float, byte, short, int, int, complex, complex, sc8, sc16, int, int]
    lanes: [1, 1, 2, 1, 1, 1, 2, 1, 2, 1, 1, 2, 4]
    size: [4, 4, 8, 1, 2, 4, 8, 8, 16, 2, 4, 8, 16]
    in_menus: [[], [0, 1, 2], [0, 1, 2], [1], [1], [1], [1], [3, 4, 5], [3, 4, 5], [4], [4], [4], [4]]
    part_port: [float, float, float, byte, short, int, int, float, float, byte, short, int, int]
    part_lanes: [1, 1, 2, 1, 1, 1, 2, 1, 2, 1, 1, 1, 2]
  hide: ${ ('none') if out != 'auto' else 'all' }
- id: out_f32
  label: Output Type
  dtype: enum
  default: f32
  options: [f32, f64]
  option_labels: [f32 (float), f64 (float)]
  option_attributes:
    port: [float, float]
    lanes: [1, 2]
    size: [4, 8]
    part_port: [float, float]
    part_lanes: [1, 2]
  hide: ${ ('none' if out_f32 != 'f32' else 'part') if out == 'auto' and dtype.out_menus[full_scale is not None] == 0 else 'all' }
- id: out_f32_or_integer
  label: Output Type
  dtype: enum
  default: f32
  options: [f32, f64, s8, s16, s32, s64]
  option_labels: [f32 (float), f64 (float), s8 (integer), s16 (integer), s32 (integer), s64 (integer)]
  option_attributes:
    port: [float, float, byte, short, int, int]
    lanes: [1, 2, 1, 1, 1, 2]
    size: [4, 8, 1, 2, 4, 8]
    part_port: [float, float, byte, short, int, int]
    part_lanes: [1, 2, 1, 1, 1, 2]
  hide: ${ ('none' if out_f32_or_integer != 'f32' else 'part') if out == 'auto' and dtype.out_menus[full_scale is not None] == 1 else 'all' }
- id: out_f64
  label: Output Type
  dtype: enum
  default: f64
  options: [f64, f32]
  option_labels: [f64 (float), f32 (float)]
  option_attributes:
    port: [float, float]
    lanes: [2, 1]
    size: [8, 4]
    part_port: [float, float]
    part_lanes: [2, 1]
  hide: ${ ('none' if out_f64 != 'f64' else 'part') if out == 'auto' and dtype.out_menus[full_scale is not None] == 2 else 'all' }
- id: out_fc32
  label: Output Type
  dtype: enum
  default: fc32
  options: [fc32, fc64]
  option_labels: [fc32 (complex float), fc64 (complex float)]
  option_attributes:
    port: [complex, complex]
    lanes: [1, 2]
    size: [8, 16]
    part_port: [float, float]
    part_lanes: [1, 2]
  hide: ${ ('none' if out_fc32 != 'fc32' else 'part') if out == 'auto' and dtype.out_menus[full_scale is not None] == 3 else 'all' }
- id: out_fc32_or_integer
  label: Output Type
  dtype: enum
  default: fc32
  options: [fc32, fc64, sc8, sc16, sc32, sc64]
  option_labels: [fc32 (complex float), fc64 (complex float), sc8 (complex integer), sc16 (complex integer), sc32 (complex integer), sc64 (complex integer)]
  option_attributes:
    port: [complex, complex, sc8, sc16, int, int]
    lanes: [1, 2, 1, 1, 2, 4]
    size: [8, 16, 2, 4, 8, 16]
    part_port: [float, float, byte, short, int, int]
    part_lanes: [1, 2, 1, 1, 1, 2]
  hide: ${ ('none' if out_fc32_or_integer != 'fc32' else 'part') if out == 'auto' and dtype.out_menus[full_scale is not None] == 4 else 'all' }
- id: out_fc64
  label: Output Type
  dtype: enum
  default: fc64
  options: [fc64, fc32]
  option_labels: [fc64 (complex float), fc32 (complex float)]
  option_attributes:
    port: [complex, complex]
    lanes: [2, 1]
    size: [16, 8]
    part_port: [float, float]
    part_lanes: [2, 1]
  hide: ${ ('none' if out_fc64 != 'fc64' else 'part') if out == 'auto' and dtype.out_menus[full_scale is not None] == 5 else 'all' }
- id: outputs
  label: Outputs
  dtype: raw
  default: None
  hide: none
  options: [None, '[''mean'']', '[''stddev'']']
  option_labels: [All, Only mean, Only stddev]
- id: window
  label: Window
  dtype: real
  default: '1024'
  hide: none
- id: hop
  label: Hop
  dtype: raw
  default: None
  hide: ${ 'none' if hop != None else 'part' }
  options: [None]
  option_labels: [As Window]
- id: partial
  label: Partial Windows
  dtype: bool
  default: 'False'
  hide: ${ 'none' if partial != False else 'part' }
  options: ['False', 'True']
  option_labels: ['No', 'Yes']
- id: sample_rate
  label: Sample Rate
  dtype: real
  default: vars().get('samp_rate', 0)
  hide: none
  options: ['vars().get(''samp_rate'', 0)', '0']
  option_labels: [samp_rate, 0 (full speed)]
- id: vlen
  label: Vector Length
  dtype: real
  default: '1'
  hide: ${ 'none' if vlen != 1 else 'part' }
- id: per_bin
  label: Keep Positions Apart
  dtype: bool
  default: 'True'
  hide: ${ ('none') if round(vlen) > 1 else 'all' }
  options: ['False', 'True']
  option_labels: ['No', 'Yes']
- id: ddof
  label: 'Divisor: n minus'
  dtype: real
  default: '1'
  hide: ${ 'none' if ddof != 1 else 'part' }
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
  vlen: ${ round(vlen) * dtype.lanes }
- id: reset
  domain: message
  optional: true

outputs:
- label: mean
  domain: stream
  dtype: ${ 'message' if outputs is not None and 'mean' not in ([outputs] if isinstance(outputs, str) else outputs) else (out if out != 'auto' else [out_f32, out_f32_or_integer, out_f64, out_fc32, out_fc32_or_integer, out_fc64][dtype.out_menus[full_scale is not None]]).port }
  vlen: ${ (round(vlen) if per_bin else 1) * (out if out != 'auto' else [out_f32, out_f32_or_integer, out_f64, out_fc32, out_fc32_or_integer, out_fc64][dtype.out_menus[full_scale is not None]]).lanes }
  optional: true
  hide: ${ outputs is not None and 'mean' not in ([outputs] if isinstance(outputs, str) else outputs) }
- label: stddev
  domain: stream
  dtype: ${ 'message' if outputs is not None and 'stddev' not in ([outputs] if isinstance(outputs, str) else outputs) else (out if out != 'auto' else [out_f32, out_f32_or_integer, out_f64, out_fc32, out_fc32_or_integer, out_fc64][dtype.out_menus[full_scale is not None]]).part_port }
  vlen: ${ (round(vlen) if per_bin else 1) * (out if out != 'auto' else [out_f32, out_f32_or_integer, out_f64, out_fc32, out_fc32_or_integer, out_fc64][dtype.out_menus[full_scale is not None]]).part_lanes }
  optional: true
  hide: ${ outputs is not None and 'stddev' not in ([outputs] if isinstance(outputs, str) else outputs) }
- id: result
  domain: message
  optional: true

asserts:
- ${ 'Output Type goes with the input type and options' and (out == 'auto' or dtype.out_menus[full_scale is not None] in out.in_menus) }
- ${ 'Window is a whole number' and (abs(window - round(window)) <= 1e-13 * max(abs(window), 1)) }
- ${ 'Window is a whole number from 1 to 2^40' and (1 <= round(window) <= 1099511627776) }
- ${ 'A result covers at most 2^40 samples' and (round(window) * (1 if per_bin else round(vlen)) <= 2**40) }
- ${ 'Hop is a whole number' and (hop is None or abs(hop - round(hop)) <= 1e-13 * max(abs(hop), 1)) }
- ${ 'Hop is a whole number from 1 to 2^40' and (hop is None or 1 <= round(hop) <= 1099511627776) }
- ${ 'Overlapping windows are not Cumulative, and drop an Unfinished Window' and (not (hop is not None and round(hop) < round(window)) or not cumulative and tail == 'drop') }
- ${ 'Window / gcd(Window, Hop) times Vector Length is at most 2^24' and (not (hop is not None and round(hop) < round(window)) or round(window) // __import__('math').gcd(round(window), round(hop)) * (round(vlen) if per_bin else 1) <= 2**24) }
- ${ 'Sample Rate is 0 or more, and finite' and (0 <= sample_rate < 1e999) }
- ${ 'Vector Length is a whole number' and (abs(vlen - round(vlen)) <= 1e-13 * max(abs(vlen), 1)) }
- ${ 'Vector Length is 1 to 2^20' and (1 <= round(vlen) <= 1048576) }
- "${ 'Divisor: n minus is a whole number' and (abs(ddof - round(ddof)) <= 1e-13 * max(abs(ddof), 1)) }"
- ${ "The divisor's ddof is 0 or more, and below 2^40" and (0 <= round(ddof) <= 1099511627775) }
- ${ "The divisor's ddof is less than the samples in a result" and (round(ddof) < round(window) * (1 if per_bin else round(vlen))) }
- ${ 'Scale is -63 to 63' and (-63 <= scale <= 63) }
- ${ "Full Scale is 'auto' or a positive number" and (full_scale in (None, 'auto') or 1e-50 <= full_scale <= 1e+50) }
- ${ 'CUDA Device is 0 to 2^31 − 1' and (0 <= device <= 2147483647) }
- ${ 'Max Latency is 0 to 3600' and (0 <= max_latency <= 3600) }
- ${ 'Batch Bytes is a whole number' and (abs(batch_bytes - round(batch_bytes)) <= 1e-13 * max(abs(batch_bytes), 1)) }
- ${ 'Batch Bytes is 0 to 2^28' and (0 <= round(batch_bytes) <= 268435456) }
- ${ 'CPU Threads is a whole number' and (abs(threads - round(threads)) <= 1e-13 * max(abs(threads), 1)) }
- ${ 'CPU Threads is 0 to 2^31 − 1' and (0 <= round(threads) <= 2147483647) }
- "${ 'A large Vector Length is a multiple of a power of two, so that a buffer fits in 1 GiB' and (all(map(lambda size: __import__('math').lcm(size, __import__('mmap').PAGESIZE) <= 2**30, [(round(vlen) if per_bin else 1) * (out if out != 'auto' else [out_f32, out_f32_or_integer, out_f64, out_fc32, out_fc32_or_integer, out_fc64][dtype.out_menus[full_scale is not None]]).size, round(vlen) * dtype.size]))) }"
- "${ 'Outputs are ports that the options give, in this order: mean, stddev' and (outputs is None or bool((lambda chosen, ports: chosen and chosen == list(filter(chosen.__contains__, ports)))(list(([outputs] if isinstance(outputs, str) else outputs)), ['mean'] + ['stddev']))) }"

templates:
  imports: from gnuradio import cureduce
  make: |-
    cureduce.mean_stddev(
        ${window},
        dtype="${ dtype }",
        out="${ (out() if out() != 'auto' else [out_f32(), out_f32_or_integer(), out_f64(), out_fc32(), out_fc32_or_integer(), out_fc64()][dtype().out_menus[full_scale() is not None]]) }",
        outputs=${ outputs if outputs() is not None else None },
        hop=${ hop if hop() is not None else None },
        partial=${partial},
        sample_rate=(${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate })${ '' if context['VLEN'.casefold()] == '1' else ' / ' + context['VLEN'.casefold()] },
        vlen=${vlen},
        per_bin=${per_bin},
        ddof=${ddof},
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
  - try_set_sample_rate((${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate })${ '' if context['VLEN'.casefold()] == '1' else ' / ' + context['VLEN'.casefold()] })
  - warn_of_fixed("${ 'OUTPUTS'.casefold() }", (${ context['OUTPUTS'.casefold()] }))
  - warn_of_fixed("${ 'HOP'.casefold() }", (${ context['HOP'.casefold()] }))
  - warn_of_fixed("${ 'PARTIAL'.casefold() }", (${ context['PARTIAL'.casefold()] }))
  - warn_of_fixed("${ 'VLEN'.casefold() }", (${ context['VLEN'.casefold()] }))
  - warn_of_fixed("${ 'PER_BIN'.casefold() }", (${ context['PER_BIN'.casefold()] }))
  - warn_of_fixed("${ 'DDOF'.casefold() }", (${ context['DDOF'.casefold()] }))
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
  declarations: cureduce::mean_stddev::sptr ${id};
  make: |-
    cureduce::options ${id}_options;
    ${id}_options.dtype = "${ dtype }";
    ${id}_options.out = "${ (out() if out() != 'auto' else [out_f32(), out_f32_or_integer(), out_f64(), out_fc32(), out_fc32_or_integer(), out_fc64()][dtype().out_menus[full_scale() is not None]]) }";
    % if outputs() is not None:
    ${id}_options.outputs = cureduce::name_list${ '{%s}' % ', '.join(map(lambda name: '"%s"' % name, ([outputs()] if isinstance(outputs(), str) else outputs()))) };
    % endif
    % if hop() is not None:
    ${id}_options.hop = ${ hop if hop.isdigit() else 'cureduce::whole_number("hop", %s)' % (hop if any(map(str.isalpha, hop)) else hop()) };
    % endif
    ${id}_options.partial = ${partial};
    ${id}_options.sample_rate = double(${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate if any(map(str.isalpha, sample_rate)) else sample_rate() }) / ${ vlen if vlen.isdigit() else 'cureduce::whole_number("vlen", %s)' % (vlen if any(map(str.isalpha, vlen)) else vlen()) };
    ${id}_options.vlen = ${ vlen if vlen.isdigit() else 'cureduce::whole_number("vlen", %s)' % (vlen if any(map(str.isalpha, vlen)) else vlen()) };
    ${id}_options.per_bin = ${per_bin};
    ${id}_options.ddof = ${ ddof if ddof.isdigit() else 'cureduce::whole_number("ddof", %s)' % (ddof if any(map(str.isalpha, ddof)) else ddof()) };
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
    this->${id} = cureduce::mean_stddev::make(${ window if window.isdigit() else 'cureduce::whole_number("window", %s)' % (window if any(map(str.isalpha, window)) else window()) }, ${id}_options);
  callbacks:
  - try_set_window(${ window if any(map(str.isalpha, window)) else window() })
  - try_set_sample_rate(double(${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate if any(map(str.isalpha, sample_rate)) else sample_rate() }) / ${ vlen if vlen.isdigit() else 'cureduce::whole_number("vlen", %s)' % (vlen if any(map(str.isalpha, vlen)) else vlen()) })
  - warn_of_fixed("${ 'OUTPUTS'.casefold() }" /* ${ context['OUTPUTS'.casefold()] } */)
  - warn_of_fixed("${ 'HOP'.casefold() }" /* ${ context['HOP'.casefold()] } */)
  - warn_of_fixed("${ 'PARTIAL'.casefold() }" /* ${ context['PARTIAL'.casefold()] } */)
  - warn_of_fixed("${ 'VLEN'.casefold() }" /* ${ context['VLEN'.casefold()] } */)
  - warn_of_fixed("${ 'PER_BIN'.casefold() }" /* ${ context['PER_BIN'.casefold()] } */)
  - warn_of_fixed("${ 'DDOF'.casefold() }" /* ${ context['DDOF'.casefold()] } */)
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
  The mean and the standard deviation of each window, from one pass. The deviation is real.

  Formula:
      mean = Σx / n
      stddev = √(Σ|x − mean|² / (n − ddof))

  Parameters that follow their variables while running:
  • Window: Input items in each result.
  • Sample Rate: Input items a second, or 0 if unknown. It sizes batches and buffers for Max Latency, and corrects rx_time until a rate tag does. Use 0 for full speed from a file. Here it is samples a second: Companion divides it by Vector Length.
  • A bad new value is logged, and the old one stays. A good one applies at the next window boundary.

  Parameters that are read once, at the start:
  • Input Type: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum. Each cu8 byte means byte − 127.5.
  • Output Type: The output's type.
  • Outputs: The names of the stream ports to have, in order; all if unset. Write them as ['a', 'b'], in the order of the ports.
  • Hop: Items from one window's start to the next's; Window if unset. Below that the windows overlap, and above it the items between are skipped.
  • Partial Windows: Results begin after one hop, and cover what has arrived until the window is full, as in blocks.moving_average.
  • Vector Length: Samples in an item. Each position is reduced on its own across items, as in blocks.integrate.
  • Keep Positions Apart: Each position of a vector has its own result. If off, all Window × Vector Length samples are reduced to one value.
  • Divisor: n minus: The divisor is n minus this, and must be positive. 1 gives the sample deviation and 0 the population's.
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
  • Stream ports are optional, but GNU Radio needs those that are wired to run from the top with no gap. To skip one, name the rest in Outputs.
  • result: a dict with the newest value of each output. A Function Probe can call last.
  • reset: a message from a button or a strobe starts a new window and clears what is cumulative.
  • Stock blocks lack some types, so these ports are vectors: f64 is float × 2, s64 is int × 2, fc64 is complex × 2, cu8 is byte × 2, sc32 is int × 2, sc64 is int × 4.
file_format: 1

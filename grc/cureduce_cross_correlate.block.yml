# SPDX-License-Identifier: GPL-3.0-or-later
# Written by scripts/generate from lib/catalog/. Edit that, not this file.
id: cureduce_cross_correlate
label: CUDA Cross Correlate
category: '[CUDA Reduce]/Several Streams'
flags: [python, cpp]

parameters:
- id: dtype
  label: Input Type
  dtype: enum
  default: fc32
  options: [f32, s16, fc32, cu8, sc8, sc16]
  option_labels: [f32 (float), s16 (integer), fc32 (complex float), cu8 (RTL-SDR bytes), sc8 (complex integer), sc16 (complex integer)]
  option_attributes:
    port: [float, short, complex, s8, sc8, sc16]
    lanes: [1, 1, 1, 2, 1, 1]
    size: [4, 2, 8, 2, 2, 4]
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
- id: outputs
  label: Outputs
  dtype: raw
  default: None
  hide: none
  options: [None, '[''peak'']', '[''lag'']', '[''doppler'']', '[''phase'']', '[''map'']']
  option_labels: [All, Only peak, Only lag, Only doppler, Only phase, Only map]
- id: window
  label: Window
  dtype: real
  default: '65536'
  hide: none
- id: lags
  label: Lags
  dtype: raw
  default: '64'
  hide: none
- id: sample_rate
  label: Sample Rate
  dtype: real
  default: vars().get('samp_rate', 0)
  hide: none
  options: ['vars().get(''samp_rate'', 0)', '0']
  option_labels: [samp_rate, 0 (full speed)]
- id: dopplers_hz
  label: Greatest Doppler (Hz)
  dtype: real
  default: '0'
  hide: ${ 'none' if dopplers_hz != 0 else 'part' }
- id: dopplers
  label: Dopplers
  dtype: real
  default: '0'
  hide: ${ 'none' if dopplers != 0 else 'part' }
- id: segment
  label: Segment
  dtype: raw
  default: None
  hide: ${ 'none' if segment != None else 'part' }
  options: [None]
  option_labels: [Automatic]
- id: clutter
  label: Clutter Lags
  dtype: raw
  default: None
  hide: ${ 'none' if clutter != None else 'part' }
  options: [None]
  option_labels: [None]
- id: normalize
  label: Normalize
  dtype: bool
  default: 'True'
  hide: ${ 'none' if normalize != True else 'part' }
  options: ['False', 'True']
  option_labels: ['No', 'Yes']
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
- label: a
  domain: stream
  dtype: ${ dtype.port }
  vlen: ${ 1 * dtype.lanes }
- label: b
  domain: stream
  dtype: ${ dtype.port }
  vlen: ${ 1 * dtype.lanes }
- id: reset
  domain: message
  optional: true

outputs:
- label: peak
  domain: stream
  dtype: ${ 'message' if outputs is not None and 'peak' not in ([outputs] if isinstance(outputs, str) else outputs) else out.port }
  vlen: ${ 1 * out.lanes }
  optional: true
  hide: ${ outputs is not None and 'peak' not in ([outputs] if isinstance(outputs, str) else outputs) }
- label: lag
  domain: stream
  dtype: ${ 'message' if outputs is not None and 'lag' not in ([outputs] if isinstance(outputs, str) else outputs) else out.port }
  vlen: ${ 1 * out.lanes }
  optional: true
  hide: ${ outputs is not None and 'lag' not in ([outputs] if isinstance(outputs, str) else outputs) }
- label: doppler
  domain: stream
  dtype: ${ 'message' if outputs is not None and 'doppler' not in ([outputs] if isinstance(outputs, str) else outputs) else out.port }
  vlen: ${ 1 * out.lanes }
  optional: true
  hide: ${ outputs is not None and 'doppler' not in ([outputs] if isinstance(outputs, str) else outputs) }
- label: phase
  domain: stream
  dtype: ${ 'message' if outputs is not None and 'phase' not in ([outputs] if isinstance(outputs, str) else outputs) else out.port }
  vlen: ${ 1 * out.lanes }
  optional: true
  hide: ${ outputs is not None and 'phase' not in ([outputs] if isinstance(outputs, str) else outputs) }
- label: map
  domain: stream
  dtype: ${ 'message' if outputs is not None and 'map' not in ([outputs] if isinstance(outputs, str) else outputs) else 'float' if db else 'complex' }
  vlen: ${ max((2 * (-round(-dopplers_hz * round(window) // (sample_rate or 1)) if dopplers_hz != 0 else round(dopplers)) + 1) * round((lags if hasattr(lags, '__len__') else (-lags, lags))[-1] - (lags if hasattr(lags, '__len__') else (-lags, lags))[0] + 1), 1) * out.lanes }
  optional: true
  hide: ${ outputs is not None and 'map' not in ([outputs] if isinstance(outputs, str) else outputs) }
- id: result
  domain: message
  optional: true

asserts:
- ${ 'Window is a whole number' and (abs(window - round(window)) <= 1e-13 * max(abs(window), 1)) }
- ${ 'Window is a whole number from 1 to 2^40' and (1 <= round(window) <= 1099511627776) }
- ${ 'A result covers at most 2^40 samples' and (round(window) <= 2**40) }
- ${ 'With Dopplers or Clutter, Window is at most 2^24' and ((-round(-dopplers_hz * round(window) // (sample_rate or 1)) if dopplers_hz != 0 else round(dopplers)) == 0 and clutter is None or round(window) <= 2**24) }
- "${ 'Lags is n or (low, high): at most 2^21 + 1, within 2^24 of zero' and (len((lags if hasattr(lags, '__len__') else (-lags, lags))) == 2 and all(map(lambda lag: lag == round(lag) and abs(lag) <= 2**24, (lags if hasattr(lags, '__len__') else (-lags, lags)))) and 0 <= (lags if hasattr(lags, '__len__') else (-lags, lags))[1] - (lags if hasattr(lags, '__len__') else (-lags, lags))[0] <= 2**21) }"
- ${ 'Sample Rate is 0 or more, and finite' and (0 <= sample_rate < 1e999) }
- ${ 'Dopplers is a whole number' and (abs(dopplers - round(dopplers)) <= 1e-13 * max(abs(dopplers), 1)) }
- ${ 'Dopplers is 0 to 2^23 − 1' and (0 <= (-round(-dopplers_hz * round(window) // (sample_rate or 1)) if dopplers_hz != 0 else round(dopplers)) <= 8388607) }
- ${ 'The map has at most 2^24 cells' and ((2 * (-round(-dopplers_hz * round(window) // (sample_rate or 1)) if dopplers_hz != 0 else round(dopplers)) + 1) * round((lags if hasattr(lags, '__len__') else (-lags, lags))[-1] - (lags if hasattr(lags, '__len__') else (-lags, lags))[0] + 1) <= 2**24) }
- ${ 'With Dopplers or Clutter it is not Cumulative, and drops an Unfinished Window' and ((-round(-dopplers_hz * round(window) // (sample_rate or 1)) if dopplers_hz != 0 else round(dopplers)) == 0 and clutter is None or not cumulative and tail == 'drop') }
- ${ 'Window has a divisor from 8 to 64 times Dopplers, unless Segment is set' and ((-round(-dopplers_hz * round(window) // (sample_rate or 1)) if dopplers_hz != 0 else round(dopplers)) == 0 or segment is not None or 0 in map(round(window).__mod__, range(8 * (-round(-dopplers_hz * round(window) // (sample_rate or 1)) if dopplers_hz != 0 else round(dopplers)), min(64 * (-round(-dopplers_hz * round(window) // (sample_rate or 1)) if dopplers_hz != 0 else round(dopplers)), round(window)) + 1))) }
- ${ 'Greatest Doppler (Hz) needs a Sample Rate' and (not dopplers_hz != 0 or sample_rate > 0) }
- ${ 'Only one of Greatest Doppler (Hz) and Dopplers is set' and (not dopplers_hz != 0 or dopplers == 0) }
- ${ 'Segment is a whole number' and (segment is None or abs(segment - round(segment)) <= 1e-13 * max(abs(segment), 1)) }
- ${ 'Segment is 1 to 2^40' and (segment is None or 1 <= round(segment) <= 1099511627776) }
- ${ 'Segment divides Window into at least 2 * Dopplers + 1' and (segment is None or round(segment) > 0 and round(window) % round(segment) == 0 and round(window) // round(segment) > 2 * (-round(-dopplers_hz * round(window) // (sample_rate or 1)) if dopplers_hz != 0 else round(dopplers))) }
- ${ 'Clutter Lags is (low, high), with at most 1024 lags' and (clutter is None or hasattr(clutter, '__len__') and len(clutter) == 2 and 0 <= clutter[1] - clutter[0] < 1024) }
- ${ "Full Scale is 'auto' or a positive number" and (full_scale in (None, 'auto') or 1e-50 <= full_scale <= 1e+50) }
- ${ 'A normalised result has no Full Scale' and (full_scale is None or not normalize) }
- ${ 'CUDA Device is 0 to 2^31 − 1' and (0 <= device <= 2147483647) }
- ${ 'Max Latency is 0 to 3600' and (0 <= max_latency <= 3600) }
- ${ 'Batch Bytes is a whole number' and (abs(batch_bytes - round(batch_bytes)) <= 1e-13 * max(abs(batch_bytes), 1)) }
- ${ 'Batch Bytes is 0 to 2^28' and (0 <= round(batch_bytes) <= 268435456) }
- ${ 'CPU Threads is a whole number' and (abs(threads - round(threads)) <= 1e-13 * max(abs(threads), 1)) }
- ${ 'CPU Threads is 0 to 2^31 − 1' and (0 <= round(threads) <= 2147483647) }
- "${ 'Outputs are ports that the options give, in this order: peak, lag, doppler, phase, map' and (outputs is None or bool((lambda chosen, ports: chosen and chosen == list(filter(chosen.__contains__, ports)))(list(([outputs] if isinstance(outputs, str) else outputs)), ['peak'] + ['lag'] + ['doppler'] + ['phase'] + ['map']))) }"

templates:
  imports: from gnuradio import cureduce
  make: |-
    cureduce.cross_correlate(
        ${window},
        ${lags},
        dtype="${ dtype }",
        out="${ out() }",
        outputs=${ outputs if outputs() is not None else None },
        sample_rate=${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate },
        dopplers=${ '-round(-({hertz}) * ({window}) // ({rate}))'.format(hertz=dopplers_hz, rate=('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate, window=window) if dopplers_hz() != 0 else (dopplers) },
        segment=${ segment if segment() is not None else None },
        clutter=${ clutter if clutter() is not None else None },
        normalize=${normalize},
        db=${db},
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
  - warn_of_fixed("${ 'OUTPUTS'.casefold() }", (${ context['OUTPUTS'.casefold()] }))
  - warn_of_fixed("${ 'LAGS'.casefold() }", (${ context['LAGS'.casefold()] }))
  - warn_of_fixed("${ 'DOPPLERS'.casefold() }", (${ context['DOPPLERS'.casefold()] }))
  - warn_of_fixed("${ 'DOPPLERS'.casefold() }", (${ context['DOPPLERS_HZ'.casefold()] }))
  - warn_of_fixed("${ 'SEGMENT'.casefold() }", (${ context['SEGMENT'.casefold()] }))
  - warn_of_fixed("${ 'CLUTTER'.casefold() }", (${ context['CLUTTER'.casefold()] }))
  - warn_of_fixed("${ 'NORMALIZE'.casefold() }", (${ context['NORMALIZE'.casefold()] }))
  - warn_of_fixed("${ 'DB'.casefold() }", (${ context['DB'.casefold()] }))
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
  declarations: cureduce::cross_correlate::sptr ${id};
  make: |-
    cureduce::options ${id}_options;
    ${id}_options.dtype = "${ dtype }";
    ${id}_options.out = "${ out() }";
    % if outputs() is not None:
    ${id}_options.outputs = cureduce::name_list${ '{%s}' % ', '.join(map(lambda name: '"%s"' % name, ([outputs()] if isinstance(outputs(), str) else outputs()))) };
    % endif
    ${id}_options.sample_rate = ${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate if any(map(str.isalpha, sample_rate)) else sample_rate() };
    ${id}_options.dopplers = ${ -round(-dopplers_hz() * round(window()) // (sample_rate() or 1)) if dopplers_hz() != 0 else (dopplers if dopplers.isdigit() else 'cureduce::whole_number("dopplers", %s)' % (dopplers if any(map(str.isalpha, dopplers)) else dopplers())) };
    % if segment() is not None:
    ${id}_options.segment = ${ segment if segment.isdigit() else 'cureduce::whole_number("segment", %s)' % (segment if any(map(str.isalpha, segment)) else segment()) };
    % endif
    % if clutter() is not None:
    ${id}_options.clutter = cureduce::lag_range(${ ', '.join(map(lambda end: str(round(end)), clutter() if hasattr(clutter(), '__len__') else [clutter()])) });
    % endif
    ${id}_options.normalize = ${normalize};
    ${id}_options.db = ${db};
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
    this->${id} = cureduce::cross_correlate::make(${ window if window.isdigit() else 'cureduce::whole_number("window", %s)' % (window if any(map(str.isalpha, window)) else window()) }, cureduce::lag_range(${ ', '.join(map(lambda end: str(round(end)), lags() if hasattr(lags(), '__len__') else [lags()])) }), ${id}_options);
  callbacks:
  - try_set_window(${ window if any(map(str.isalpha, window)) else window() })
  - try_set_sample_rate(${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate if any(map(str.isalpha, sample_rate)) else sample_rate() })
  - warn_of_fixed("${ 'OUTPUTS'.casefold() }" /* ${ context['OUTPUTS'.casefold()] } */)
  - warn_of_fixed("${ 'LAGS'.casefold() }" /* ${ context['LAGS'.casefold()] } */)
  - warn_of_fixed("${ 'DOPPLERS'.casefold() }" /* ${ context['DOPPLERS'.casefold()] } */)
  - warn_of_fixed("${ 'DOPPLERS'.casefold() }" /* ${ context['DOPPLERS_HZ'.casefold()] } */)
  - warn_of_fixed("${ 'SEGMENT'.casefold() }" /* ${ context['SEGMENT'.casefold()] } */)
  - warn_of_fixed("${ 'CLUTTER'.casefold() }" /* ${ context['CLUTTER'.casefold()] } */)
  - warn_of_fixed("${ 'NORMALIZE'.casefold() }" /* ${ context['NORMALIZE'.casefold()] } */)
  - warn_of_fixed("${ 'DB'.casefold() }" /* ${ context['DB'.casefold()] } */)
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
  The dot product of a reference a and a second stream b at every lag and Doppler shift. It gives the greatest |map|², its lag and Doppler row between the cells, its angle, and the map row by row.

  Formula:
      c[k, l] = Σ b[n + l] · conj(a[n]) · e^(−2πj·k·d / D), with n in segment d of D
      map[k, l] = c[k, l] / √(Σ|a[n]|² · Σ|b[n + l]|²)

  Parameters that follow their variables while running:
  • Window: Samples of a in each result. With Dopplers or Clutter Lags it is at most 2^24, and cannot change.
  • Sample Rate: Input items a second, or 0 if unknown. It sizes batches and buffers for Max Latency, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
  • A bad new value is logged, and the old one stays. A good one applies at the next window boundary.

  Parameters that are read once, at the start:
  • Input Type: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum. Each cu8 byte means byte − 127.5.
  • Output Type: The output's type.
  • Outputs: The names of the stream ports to have, in order; all if unset. Write them as ['a', 'b'], in the order of the ports.
  • Lags: (low, high), both included, or n for (−n, n). At a positive lag b hears the signal later than a.
  • Dopplers: Doppler rows on each side of zero. Row k is k / Window cycles a sample.
  • Greatest Doppler (Hz): Gives enough rows to reach this shift each way. They lie Sample Rate / Window apart.
  • Segment: Samples that share one Doppler phase. It divides Window. If unset, it is the longest that leaves 8 segments for each of Dopplers.
  • Clutter Lags: (low, high): b first loses its least-squares fit by a at these lags, up to 1,024 of them. That removes the direct signal and still reflections.
  • Normalize: The map's size runs from 0 to 1 at any gain, and is 0 over silence. If off, the map is c.
  • Decibels: Gives the map as |map|² in decibels, and not as complex numbers.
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
  • peak: The greatest |map|².
  • lag: Its lag in samples, to a fraction of one.
  • doppler: Its Doppler shift in rows, to a fraction of one.
  • phase: The phase of b against a at that cell, in radians.
  • map: A vector of 2 × Dopplers + 1 rows, from the lowest shift up. Each row has a cell for each lag.
  • Stream ports are optional, but GNU Radio needs those that are wired to run from the top with no gap. To skip one, name the rest in Outputs.
  • result: a dict with the newest value of each output. A Function Probe can call last.
  • reset: a message from a button or a strobe starts a new window and clears what is cumulative.
  • Stock blocks lack some types, so these ports are vectors: f64 is float × 2, cu8 is byte × 2.
file_format: 1

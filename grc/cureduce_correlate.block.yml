# SPDX-License-Identifier: GPL-3.0-or-later
# Written by scripts/generate from lib/catalog/. Edit that, not this file.
id: cureduce_correlate
label: CUDA Correlate
category: '[CUDA Reduce]/Spectra and Searches'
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
  options: [None, '[''peak'']', '[''index'']', '[''frequency'']', '[''phase'']']
  option_labels: [All, Only peak, Only index, Only frequency, Only phase]
- id: templates
  label: Templates
  dtype: raw
  default: '[1, 1, 1, 1, 1, -1, -1, 1, 1, -1, 1, -1, 1]'
  hide: none
- id: window
  label: Window (positions)
  dtype: real
  default: '1024'
  hide: none
- id: sample_rate
  label: Sample Rate
  dtype: real
  default: vars().get('samp_rate', 0)
  hide: none
  options: ['vars().get(''samp_rate'', 0)', '0']
  option_labels: [samp_rate, 0 (full speed)]
- id: frequencies_hz
  label: Frequencies (Hz)
  dtype: real_vector
  default: '[]'
  hide: ${ 'none' if len(frequencies_hz) > 0 else 'part' }
- id: frequencies
  label: Frequencies (÷ rate)
  dtype: real_vector
  default: ''
  hide: ${ 'none' if len(frequencies) > 0 else 'part' }
- id: normalize
  label: Normalize
  dtype: bool
  default: 'True'
  hide: ${ 'none' if normalize != True else 'part' }
  options: ['False', 'True']
  option_labels: ['No', 'Yes']
- id: threshold
  label: Threshold
  dtype: raw
  default: None
  hide: ${ 'none' if threshold != None else 'part' }
  options: [None]
  option_labels: [No detections]
- id: dwells
  label: Dwells
  dtype: real
  default: '1'
  hide: ${ 'none' if dwells != 1 else 'part' }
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
  vlen: ${ 1 * dtype.lanes }
- id: reset
  domain: message
  optional: true

outputs:
- label: peak
  domain: stream
  dtype: ${ 'message' if outputs is not None and 'peak' not in ([outputs] if isinstance(outputs, str) else outputs) else out.port }
  vlen: ${ len((templates if len(templates) and hasattr(templates[0], '__len__') else [templates])) * out.lanes }
  optional: true
  hide: ${ outputs is not None and 'peak' not in ([outputs] if isinstance(outputs, str) else outputs) }
- label: index
  domain: stream
  dtype: ${ 'message' if outputs is not None and 'index' not in ([outputs] if isinstance(outputs, str) else outputs) else 'int' }
  vlen: ${ len((templates if len(templates) and hasattr(templates[0], '__len__') else [templates])) * 2 }
  optional: true
  hide: ${ outputs is not None and 'index' not in ([outputs] if isinstance(outputs, str) else outputs) }
- label: frequency
  domain: stream
  dtype: ${ 'message' if outputs is not None and 'frequency' not in ([outputs] if isinstance(outputs, str) else outputs) else out.port }
  vlen: ${ len((templates if len(templates) and hasattr(templates[0], '__len__') else [templates])) * out.lanes }
  optional: true
  hide: ${ outputs is not None and 'frequency' not in ([outputs] if isinstance(outputs, str) else outputs) }
- label: phase
  domain: stream
  dtype: ${ 'message' if outputs is not None and 'phase' not in ([outputs] if isinstance(outputs, str) else outputs) else out.port }
  vlen: ${ len((templates if len(templates) and hasattr(templates[0], '__len__') else [templates])) * out.lanes }
  optional: true
  hide: ${ outputs is not None and 'phase' not in ([outputs] if isinstance(outputs, str) else outputs) }
- id: result
  domain: message
  optional: true
- id: detection
  domain: message
  optional: true

asserts:
- ${ 'Templates are 1 to 1024 rows of one length, from 2 to 2^18, with at most 2^24 values in all' and (1 <= len((templates if len(templates) and hasattr(templates[0], '__len__') else [templates])) <= 1024 and len(set(map(len, (templates if len(templates) and hasattr(templates[0], '__len__') else [templates])))) == 1 and 2 <= len((templates if len(templates) and hasattr(templates[0], '__len__') else [templates])[0]) <= min(2**18, 2**24 // len((templates if len(templates) and hasattr(templates[0], '__len__') else [templates])))) }
- "${ 'Each of the Templates is finite, and not all zeros' and (all(map(lambda row: 0 < sum(map(abs, row)) < 1e999, (templates if len(templates) and hasattr(templates[0], '__len__') else [templates])))) }"
- ${ 'Window is a whole number' and (abs(window - round(window)) <= 1e-13 * max(abs(window), 1)) }
- ${ 'Window is a whole number from 1 to 2^40' and (1 <= round(window) <= 1099511627776) }
- ${ 'A result covers at most 2^40 samples' and (round(window) <= 2**40) }
- ${ 'Sample Rate is 0 or more, and finite' and (0 <= sample_rate < 1e999) }
- "${ 'Frequencies are from -1 to 1 cycles a sample' and (all(map(lambda f: abs(f) <= 1, (list(map(float(sample_rate or 1).__rtruediv__, map(float, frequencies_hz))) if len(frequencies_hz) > 0 else frequencies)))) }"
- ${ 'Templates times Frequencies is at most 65536' and (len((templates if len(templates) and hasattr(templates[0], '__len__') else [templates])) * len((list(map(float(sample_rate or 1).__rtruediv__, map(float, frequencies_hz))) if len(frequencies_hz) > 0 else frequencies)) <= 65536) }
- ${ 'Frequencies (Hz) needs a Sample Rate' and (not len(frequencies_hz) > 0 or sample_rate > 0) }
- ${ 'Only one of Frequencies (Hz) and Frequencies (÷ rate) is set' and (not len(frequencies_hz) > 0 or not len(frequencies) > 0) }
- ${ 'Threshold is 0 or more, and finite' and (threshold is None or 0 <= threshold < 1e999) }
- ${ 'A normalised Threshold is at most 1' and (threshold is None or not normalize or threshold <= 1) }
- ${ 'Dwells is a whole number' and (abs(dwells - round(dwells)) <= 1e-13 * max(abs(dwells), 1)) }
- ${ 'Dwells is 1 to 2^26' and (1 <= round(dwells) <= 67108864) }
- ${ 'With Dwells, Window times Dwells is at most 2^26, and so is Window times Templates times Frequencies' and (round(dwells) == 1 or round(window) * max(round(dwells), len((templates if len(templates) and hasattr(templates[0], '__len__') else [templates])) * len((list(map(float(sample_rate or 1).__rtruediv__, map(float, frequencies_hz))) if len(frequencies_hz) > 0 else frequencies)), len((templates if len(templates) and hasattr(templates[0], '__len__') else [templates]))) <= 2**26) }
- ${ "Full Scale is 'auto' or a positive number" and (full_scale in (None, 'auto') or 1e-50 <= full_scale <= 1e+50) }
- ${ 'A normalised result has no Full Scale' and (full_scale is None or not normalize) }
- ${ 'CUDA Device is 0 to 2^31 − 1' and (0 <= device <= 2147483647) }
- ${ 'Max Latency is 0 to 3600' and (0 <= max_latency <= 3600) }
- ${ 'Batch Bytes is a whole number' and (abs(batch_bytes - round(batch_bytes)) <= 1e-13 * max(abs(batch_bytes), 1)) }
- ${ 'Batch Bytes is 0 to 2^28' and (0 <= round(batch_bytes) <= 268435456) }
- ${ 'CPU Threads is a whole number' and (abs(threads - round(threads)) <= 1e-13 * max(abs(threads), 1)) }
- ${ 'CPU Threads is 0 to 2^31 − 1' and (0 <= round(threads) <= 2147483647) }
- "${ 'Outputs are ports that the options give, in this order: peak, index, frequency, phase' and (outputs is None or bool((lambda chosen, ports: chosen and chosen == list(filter(chosen.__contains__, ports)))(list(([outputs] if isinstance(outputs, str) else outputs)), ['peak'] + ['index'] + ['frequency'] + ['phase']))) }"

templates:
  imports: from gnuradio import cureduce
  make: |-
    cureduce.correlate(
        ${templates},
        ${window},
        dtype="${ dtype }",
        out="${ out() }",
        outputs=${ outputs if outputs() is not None else None },
        sample_rate=${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate },
        frequencies=${ '[hertz / ({rate}) for hertz in ({hertz})]'.format(hertz=frequencies_hz, rate=('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate, window=window) if len(frequencies_hz()) > 0 else (frequencies if len(frequencies()) > 0 else None) },
        normalize=${normalize},
        threshold=${ threshold if threshold() is not None else None },
        dwells=${dwells},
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
  - try_set_templates(${templates})
  - try_set_window(${window})
  - try_set_sample_rate(${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate })
  - try_set_threshold(${threshold})
  - warn_of_fixed("${ 'OUTPUTS'.casefold() }", (${ context['OUTPUTS'.casefold()] }))
  - warn_of_fixed("${ 'FREQUENCIES'.casefold() }", (${ context['FREQUENCIES'.casefold()] }))
  - warn_of_fixed("${ 'FREQUENCIES'.casefold() }", (${ context['FREQUENCIES_HZ'.casefold()] }))
  - warn_of_fixed("${ 'NORMALIZE'.casefold() }", (${ context['NORMALIZE'.casefold()] }))
  - warn_of_fixed("${ 'DWELLS'.casefold() }", (${ context['DWELLS'.casefold()] }))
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
  declarations: cureduce::correlate::sptr ${id};
  make: |-
    cureduce::options ${id}_options;
    ${id}_options.dtype = "${ dtype }";
    ${id}_options.out = "${ out() }";
    % if outputs() is not None:
    ${id}_options.outputs = cureduce::name_list${ '{%s}' % ', '.join(map(lambda name: '"%s"' % name, ([outputs()] if isinstance(outputs(), str) else outputs()))) };
    % endif
    ${id}_options.sample_rate = ${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate if any(map(str.isalpha, sample_rate)) else sample_rate() };
    % if len(frequencies()) > 0 or len(frequencies_hz()) > 0:
    ${id}_options.frequencies = std::vector<double>${ '{%s}' % ', '.join(map(repr, list(map(float(sample_rate() or 1).__rtruediv__, map(float, frequencies_hz()))))) if len(frequencies_hz()) > 0 else ('(std::begin(%s), std::end(%s))' % (frequencies, frequencies) if frequencies.isidentifier() else '{%s}' % ', '.join(map(lambda x: repr(float(x)), frequencies()))) };
    % endif
    ${id}_options.normalize = ${normalize};
    % if threshold() is not None:
    ${id}_options.threshold = ${ threshold if any(map(str.isalpha, threshold)) else threshold() };
    % endif
    ${id}_options.dwells = ${ dwells if dwells.isdigit() else 'cureduce::whole_number("dwells", %s)' % (dwells if any(map(str.isalpha, dwells)) else dwells()) };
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
    this->${id} = cureduce::correlate::make(cureduce::template_list${ '{%s}' % ', '.join(map(lambda row: 'cureduce::tap_list{%s}' % ', '.join(map(lambda x: 'std::complex<double>(%r, %r)' % (float(x.real), float(x.imag)), row)), (templates() if len(templates()) and hasattr(templates()[0], '__len__') else [templates()]))) }, ${ window if window.isdigit() else 'cureduce::whole_number("window", %s)' % (window if any(map(str.isalpha, window)) else window()) }, ${id}_options);
  callbacks:
  - 'try_set_templates(cureduce::template_list${ ''{%s}'' % '', ''.join(map(lambda row: ''cureduce::tap_list{%s}'' % '', ''.join(map(lambda x: ''std::complex<double>(%r, %r)'' % (float(x.real), float(x.imag)), row)), (templates() if len(templates()) and hasattr(templates()[0], ''__len__'') else [templates()]))) })'
  - try_set_window(${ window if any(map(str.isalpha, window)) else window() })
  - try_set_sample_rate(${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate if any(map(str.isalpha, sample_rate)) else sample_rate() })
  - try_set_threshold(${ 'std::nullopt' if threshold() is None else threshold if any(map(str.isalpha, threshold)) else threshold() })
  - warn_of_fixed("${ 'OUTPUTS'.casefold() }" /* ${ context['OUTPUTS'.casefold()] } */)
  - warn_of_fixed("${ 'FREQUENCIES'.casefold() }" /* ${ context['FREQUENCIES'.casefold()] } */)
  - warn_of_fixed("${ 'FREQUENCIES'.casefold() }" /* ${ context['FREQUENCIES_HZ'.casefold()] } */)
  - warn_of_fixed("${ 'NORMALIZE'.casefold() }" /* ${ context['NORMALIZE'.casefold()] } */)
  - warn_of_fixed("${ 'DWELLS'.casefold() }" /* ${ context['DWELLS'.casefold()] } */)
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
  A bank of matched filters. For each template it gives the best score over a window of start positions n and all offsets f, with that position, that offset and the angle of c.

  Formula:
      c = Σ x[n + m] · conj(h[m] · e^(2πj·f·m))
      score = |c|² / (Σ|x[n + m]|² · Σ|h[m]|²)

  Parameters that follow their variables while running:
  • Templates: The waveforms to look for: 1 to 1,024 rows of 2 to 2^18 numbers, all of one length, or one such row. Their scale does not matter to a normalised score.
  • Window: Start positions in each result. 1 gives every score.
  • Sample Rate: Input items a second, or 0 if unknown. It sizes batches and buffers for Max Latency, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
  • Threshold: Each peak that reaches it is sent from the detection port.
  • A bad new value is logged, and the old one stays. A good one applies at the next window boundary.

  Parameters that are read once, at the start:
  • Input Type: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum. Each cu8 byte means byte − 127.5.
  • Output Type: The output's type.
  • Outputs: The names of the stream ports to have, in order; all if unset. Write them as ['a', 'b'], in the order of the ports.
  • Frequencies: The offsets to try, in cycles a sample: hertz over the sample rate. If unset, 0 alone.
  • Frequencies (Hz): The offsets to try, in hertz. The frequency port still gives cycles a sample.
  • Normalize: Scores run from 0 to 1 at any gain, and are 0 over silence. If off, the score is |c|².
  • Dwells: A result covers so many windows, and is the best of each position's mean score over them. That finds a weak signal that repeats once a window. Above 1, Window cannot change.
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
  • peak: A vector with each template's greatest score, over the window's positions and all offsets.
  • index: The position of each in the window, or since the reset if Cumulative. Of equal scores, the first position wins, and then the first offset.
  • frequency: The offset of each, in cycles a sample.
  • phase: The angle of each one's c, in radians; 0 where the score is 0.
  • Stream ports are optional, but GNU Radio needs those that are wired to run from the top with no gap. To skip one, name the rest in Outputs.
  • result: a dict with the newest value of each output. A Function Probe can call last.
  • detection: a dict for each peak that reaches Threshold: template, offset, score, frequency, phase, and time where known.
  • reset: a message from a button or a strobe starts a new window and clears what is cumulative.
  • Stock blocks lack some types, so these ports are vectors: f64 is float × 2, s64 is int × 2, cu8 is byte × 2.
file_format: 1

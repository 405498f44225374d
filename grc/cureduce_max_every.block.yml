# SPDX-License-Identifier: GPL-3.0-or-later
# Written by scripts/generate from lib/catalog/. Edit that, not this file.
id: cureduce_max_every
label: CUDA Max Every
category: '[CUDA Reduce]/Several Streams'
flags: [python, cpp]

parameters:
- id: dtype
  label: Input Type
  dtype: enum
  default: f32
  options: [f32, f64, s8, s16, s32, u8, u16]
  option_labels: [f32 (float), f64 (float), s8 (integer), s16 (integer), s32 (integer), u8 (unsigned), u16 (unsigned)]
  option_attributes:
    port: [float, float, byte, short, int, byte, short]
    lanes: [1, 2, 1, 1, 1, 1, 1]
    size: [4, 8, 1, 2, 4, 1, 2]
  hide: none
- id: inputs
  label: Inputs
  dtype: real
  default: '2'
  hide: ${ 'none' if inputs != 2 else 'part' }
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
  multiplicity: ${ round(inputs) }

outputs:
- label: max
  domain: stream
  dtype: ${ dtype.port }
  vlen: ${ round(vlen) * dtype.lanes }
  optional: true
- id: result
  domain: message
  optional: true

asserts:
- ${ 'Inputs is a whole number' and (abs(inputs - round(inputs)) <= 1e-13 * max(abs(inputs), 1)) }
- ${ 'There are 2 to 1024 Inputs' and (2 <= round(inputs) <= 1024) }
- ${ 'Sample Rate is 0 or more, and finite' and (0 <= sample_rate < 1e999) }
- ${ 'Vector Length is a whole number' and (abs(vlen - round(vlen)) <= 1e-13 * max(abs(vlen), 1)) }
- ${ 'Vector Length is 1 to 2^20' and (1 <= round(vlen) <= 1048576) }
- ${ 'CUDA Device is 0 to 2^31 − 1' and (0 <= device <= 2147483647) }
- ${ 'Max Latency is 0 to 3600' and (0 <= max_latency <= 3600) }
- ${ 'Batch Bytes is a whole number' and (abs(batch_bytes - round(batch_bytes)) <= 1e-13 * max(abs(batch_bytes), 1)) }
- ${ 'Batch Bytes is 0 to 2^28' and (0 <= round(batch_bytes) <= 268435456) }
- ${ 'CPU Threads is a whole number' and (abs(threads - round(threads)) <= 1e-13 * max(abs(threads), 1)) }
- ${ 'CPU Threads is 0 to 2^31 − 1' and (0 <= round(threads) <= 2147483647) }
- "${ 'A large Vector Length is a multiple of a power of two, so that a buffer fits in 1 GiB' and (all(map(lambda size: __import__('math').lcm(size, __import__('mmap').PAGESIZE) <= 2**30, [round(vlen) * dtype.size]))) }"

templates:
  imports: from gnuradio import cureduce
  make: |-
    cureduce.max_every(
        dtype="${ dtype }",
        inputs=${inputs},
        sample_rate=(${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate })${ '' if context['VLEN'.casefold()] == '1' else ' / ' + context['VLEN'.casefold()] },
        vlen=${vlen},
        backend="${backend}",
        device=${device},
        max_latency=${max_latency},
        batch_bytes=${batch_bytes},
        transfer="${transfer}",
        threads=${threads},
    )
  callbacks:
  - try_set_sample_rate((${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate })${ '' if context['VLEN'.casefold()] == '1' else ' / ' + context['VLEN'.casefold()] })
  - warn_of_fixed("${ 'INPUTS'.casefold() }", (${ context['INPUTS'.casefold()] }))
  - warn_of_fixed("${ 'VLEN'.casefold() }", (${ context['VLEN'.casefold()] }))
  - warn_of_fixed("${ 'DEVICE'.casefold() }", (${ context['DEVICE'.casefold()] }))
  - warn_of_fixed("${ 'MAX_LATENCY'.casefold() }", (${ context['MAX_LATENCY'.casefold()] }))
  - warn_of_fixed("${ 'BATCH_BYTES'.casefold() }", (${ context['BATCH_BYTES'.casefold()] }))
  - warn_of_fixed("${ 'THREADS'.casefold() }", (${ context['THREADS'.casefold()] }))

cpp_templates:
  includes: ['#include <gnuradio/cureduce/blocks.h>']
  declarations: cureduce::max_every::sptr ${id};
  make: |-
    cureduce::options ${id}_options;
    ${id}_options.dtype = "${ dtype }";
    ${id}_options.inputs = ${ inputs if inputs.isdigit() else 'cureduce::whole_number("inputs", %s)' % (inputs if any(map(str.isalpha, inputs)) else inputs()) };
    ${id}_options.sample_rate = double(${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate if any(map(str.isalpha, sample_rate)) else sample_rate() }) / ${ vlen if vlen.isdigit() else 'cureduce::whole_number("vlen", %s)' % (vlen if any(map(str.isalpha, vlen)) else vlen()) };
    ${id}_options.vlen = ${ vlen if vlen.isdigit() else 'cureduce::whole_number("vlen", %s)' % (vlen if any(map(str.isalpha, vlen)) else vlen()) };
    ${id}_options.backend = "${backend}";
    ${id}_options.device = ${ device if any(map(str.isalpha, device)) else device() };
    ${id}_options.max_latency = ${ max_latency if any(map(str.isalpha, max_latency)) else max_latency() };
    ${id}_options.batch_bytes = ${ batch_bytes if batch_bytes.isdigit() else 'cureduce::whole_number("batch_bytes", %s)' % (batch_bytes if any(map(str.isalpha, batch_bytes)) else batch_bytes()) };
    ${id}_options.transfer = "${transfer}";
    ${id}_options.threads = ${ threads if threads.isdigit() else 'cureduce::whole_number("threads", %s)' % (threads if any(map(str.isalpha, threads)) else threads()) };
    this->${id} = cureduce::max_every::make(${id}_options);
  callbacks:
  - try_set_sample_rate(double(${ ('samp_rate' if sample_rate() else 0) if sample_rate == "vars().get('samp_rate', 0)" else sample_rate if any(map(str.isalpha, sample_rate)) else sample_rate() }) / ${ vlen if vlen.isdigit() else 'cureduce::whole_number("vlen", %s)' % (vlen if any(map(str.isalpha, vlen)) else vlen()) })
  - warn_of_fixed("${ 'INPUTS'.casefold() }" /* ${ context['INPUTS'.casefold()] } */)
  - warn_of_fixed("${ 'VLEN'.casefold() }" /* ${ context['VLEN'.casefold()] } */)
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
  The greatest of the inputs, element by element: one output item for each input item.

  Formula:
      max[k] = max(in0[k], in1[k], ...)

  Parameters that follow their variables while running:
  • Sample Rate: Input items a second, or 0 if unknown. It sizes batches and buffers for Max Latency, and corrects rx_time until a rate tag does. Use 0 for full speed from a file. Here it is samples a second: Companion divides it by Vector Length.
  • A bad new value is logged, and the old one stays.

  Parameters that are read once, at the start:
  • Input Type: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
  • Inputs: The number of input ports.
  • Vector Length: Samples in an item. Each position is reduced on its own across items, as in blocks.integrate.
  • Backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
  • CUDA Device: The CUDA device's index.
  • Max Latency: Seconds that a finished window may wait for a batch to fill.
  • Batch Bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream buffer, in place of Sample Rate.
  • Transfer to GPU: A staged transfer copies input through the block's own pinned memory, and never pins the upstream buffer.
  • CPU Threads: The most threads that work on the CPU may use, or 0 for every core that the process may run on. Results do not depend on it.

  Ports:
  • result: a dict with the newest value of each output. A Function Probe can call last.
  • Stock blocks lack some types, so these ports are vectors: f64 is float × 2.
file_format: 1

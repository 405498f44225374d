# SPDX-License-Identifier: GPL-3.0-or-later
id: cureduce_picture_sink
label: QT GUI Picture Sink
category: '[CUDA Reduce]/Display'
flags: [show_id, python]

parameters:
- id: dtype
  label: Input Type
  dtype: enum
  options: [f32, fc32, s64, s32, f64, fc64]
  option_labels: [Float (f32), Complex (fc32), Counts (s64), Int (s32), Double (f64), Complex Double (fc64)]
  option_attributes:
    port: [float, complex, int, int, float, complex]
    lanes: [1, 1, 2, 1, 2, 2]
  hide: part
- id: item
  label: An Item Is
  dtype: enum
  options: [row, rows, columns]
  option_labels: [A waterfall's row, 'An image, row by row', 'An image, column by column']
- {id: columns, label: Columns, dtype: real, default: '1024'}
- {id: rows, label: Rows, dtype: real, default: '400'}
- id: row_samples
  label: Samples in a Row
  dtype: real
  default: '1024'
  hide: ${ 'none' if item == 'row' else 'all' }
- id: sample_rate
  label: Sample Rate
  dtype: real
  default: samp_rate
  hide: ${ 'none' if item == 'row' or x_kind == 'frequency' else 'all' }
- id: centre
  label: Centre Frequency (Hz)
  dtype: real
  default: '0'
  hide: ${ 'part' if item == 'row' or x_kind == 'frequency' else 'all' }
- id: show
  label: Show
  dtype: enum
  options: [value, db, phase]
  option_labels: [Value or magnitude, Decibels, Phase in degrees]
  hide: part
- id: levels
  label: Colour Range
  dtype: raw
  default: None
  options: [None, '(-100, 0)']
  option_labels: [Automatic, '(-100, 0)']
  hide: part
- {id: gui_hint, label: GUI Hint, dtype: gui_hint, hide: part}
- {id: title, label: Title, category: Axes, dtype: string, hide: part}
- {id: colour_label, label: Colour Label, category: Axes, dtype: string, hide: part}
- id: x_kind
  label: X Axis
  category: Axes
  dtype: enum
  options: [frequency, other]
  option_labels: [A complex stream's spectrum, Other]
  hide: part
- {id: x_label, label: X Label, category: Axes, dtype: string, default: Column, hide: &x "${ 'part' if x_kind == 'other' else 'all' }"}
- {id: x_unit, label: X Unit, category: Axes, dtype: string, hide: *x}
- {id: x_first, label: X of First Column, category: Axes, dtype: real, default: '0', hide: *x}
- {id: x_step, label: X Step, category: Axes, dtype: real, default: '1', hide: *x}
- {id: y_label, label: Y Label, category: Axes, dtype: string, default: Row, hide: &y "${ 'all' if item == 'row' else 'part' }"}
- {id: y_unit, label: Y Unit, category: Axes, dtype: string, hide: *y}
- {id: y_first, label: Y of First Row, category: Axes, dtype: real, default: '0', hide: *y}
- {id: y_step, label: Y Step, category: Axes, dtype: real, default: '1', hide: *y}

inputs:
- domain: stream
  dtype: ${ dtype.port }
  vlen: ${ max(round(columns) * (1 if item == 'row' else round(rows)), 1) * dtype.lanes }
- id: detection
  domain: message
  optional: true
  hide: ${ item != 'row' }

asserts:
- ${ 'A picture has 1 to 2^24 cells' and columns >= 1 and rows >= 1 and columns * rows <= 2**24 }
- ${ 'Samples in a Row and the steps are above 0' and min(row_samples, x_step, y_step) > 0 }
- ${ 'Colour Range is (low, high)' and (levels is None or len(levels) == 2 and levels[0] < levels[1]) }

templates:
  imports: from gnuradio import cureduce
  make: |-
    cureduce.picture_sink(
        ${columns},
        ${rows},
        "${dtype}",
        item="${item}",
        show="${show}",
        title=${title},
        colour_label=${colour_label},
        sample_rate=${sample_rate},
        centre=${centre},
        row_samples=${row_samples},
    % if x_kind == 'other':
        x_axis=(${x_label}, ${x_unit}, ${x_first}, ${x_step}),
    % endif
        y_axis=(${y_label}, ${y_unit}, ${y_first}, ${y_step}),
        levels=${levels},
    )
    ${gui_hint() % ('self.%s.qwidget()' % id)}
  # Companion would take a bare keyword for the flowgraph's variable of that name.
  callbacks:
  - 'set_scales(**{"sample_rate": ${sample_rate}, "centre": ${centre}, "row_samples": ${row_samples}})'
  - |-
    set_scales(**{"x_axis": ${ '(%s, %s, %s, %s)' % (x_label, x_unit, x_first, x_step) if x_kind == 'other' else None }})
  - 'set_scales(**{"y_axis": (${y_label}, ${y_unit}, ${y_first}, ${y_step})})'
  - 'set_scales(**{"levels": ${levels}})'

documentation: |-
  Draws vectors as a picture. The wheel zooms, dragging moves, and a double click shows it whole. Drag the colour bar's handles to change the colours.

  A waterfall:
  Wire Spectrum to it, with Decibels on. Columns is the FFT Size, and Rows is how many spectra stay in sight. Samples in a Row is the FFT Size times Frames Averaged, times 1 − Overlap. Wire the detection port of Detect or Correlate to it, to see boxes or marks.

  An image:
  Cross Correlate's map and a matrix come row by row. A Histogram of spectra comes column by column, with its Bins as the Rows. Name the axes on the Axes tab.

  It draws the newest items up to 20 times a second, and the flowgraph never waits for that.

file_format: 1

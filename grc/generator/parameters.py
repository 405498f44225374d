# SPDX-License-Identifier: GPL-3.0-or-later
"""Every option that is not a type: its field in the dialog, its asserts and its code."""

from dataclasses import dataclass

from . import catalog
from .expressions import Fields, check, in_template, is_whole, visibility
from .type_menus import HAS_TAPS

# The default follows `samp_rate`, yet still loads in a flowgraph without that variable.
FLOWGRAPH_RATE = "vars().get('samp_rate', 0)"


@dataclass
class Parameter:
    fields: Fields
    asserts: tuple[str, ...] = ()
    python: str = ""  # the keyword's value as a template; empty if it is not a keyword
    cpp: str = ""  # likewise the member of `options`
    cpp_if: str = ""  # the condition under which the member is set

    @property
    def id(self) -> str:
        return str(self.fields["id"])


def _cpp_text(name: str) -> str:
    """A constant is written as its value, since C++ cannot read 2**20."""
    return f"{name} if any(map(str.isalpha, {name})) else @{name}"


def cpp_number(name: str) -> str:
    return in_template(_cpp_text(name))


def cpp_count(name: str) -> str:
    """C++ by itself would cut 167999.99999999997 down."""
    rounded = f"""'cureduce::whole_number("{name}", %s)' % ({_cpp_text(name)})"""
    return in_template(f"{name} if {name}.isdigit() else {rounded}")


def cpp_vector(name: str, vector: str, element: str) -> str:
    """A variable is copied, and any other expression is written as its values."""
    values = f"', '.join(map(lambda x: {element}, @{name}))"
    return vector + in_template(
        f"'(std::begin(%s), std::end(%s))' % ({name}, {name}) if {name}.isidentifier()"
        f" else '{{%s}}' % {values}"
    )


CPP_TAPS = cpp_vector(
    "taps",
    "cureduce::tap_list",
    "'std::complex<double>(%r, %r)' % (float(x.real), float(x.imag))",
)


def _fields(name: str, label: str, dtype: str, default: str, hide: str = "") -> Fields:
    """Unless `hide` says otherwise, the canvas shows a parameter only once it is changed."""
    value = repr(default) if dtype in ("enum", "string") else default
    hide = hide or visibility(f"@{name} != {value}")
    return {"id": name, "label": label, "dtype": dtype, "default": default, "hide": hide}


def _number(fields: Fields, *asserts: str) -> Parameter:
    return Parameter(fields, asserts, "${" + fields["id"] + "}", cpp_number(fields["id"]))


def _count(name: str, label: str, default: str, *asserts: str, hide: str = "") -> Parameter:
    """Its field is "real", so that it takes 1e6 and samp_rate / 10."""
    fields = _fields(name, label, "real", default, hide)
    whole = check(f"{label} is a whole number", is_whole(name))
    return Parameter(fields, (whole, *asserts), "${" + name + "}", cpp_count(name))


def _text(name: str, label: str, default: str) -> Parameter:
    raw_string = f"""'R"(%s)"' % @{name}"""
    # Companion gives a string's code as a variable's name, or else as a quoted literal.
    cpp = in_template(f"{name} if {name}.isidentifier() else {raw_string}")
    return Parameter(_fields(name, label, "string", default), (), "${" + name + "}", cpp)


def _switch(name: str, label: str, default: bool = False, hide: str = "") -> Parameter:
    fields = _fields(name, label, "bool", str(default), hide)
    fields |= {"options": ["False", "True"], "option_labels": ["No", "Yes"]}
    return Parameter(fields, (), "${" + name + "}", "${" + name + "}")


def _choice(name: str, label: str, labels: dict[str, str], hide: str = "") -> Parameter:
    fields = _fields(name, label, "enum", next(iter(labels)), hide)
    fields |= {"options": list(labels), "option_labels": list(labels.values())}
    quoted = '"${' + name + '}"'
    return Parameter(fields, (), quoted, quoted)


def _samples_in_result(block: str) -> str:
    return "#window" if block == "spectrum" else "#window * (1 if @per_bin else #vlen)"


def _window(block: str) -> Parameter:
    label, default = ("Window (frames)", "256") if block == "spectrum" else ("Window", "1024")
    return _count(
        "window",
        label,
        default,
        check("Window is a whole number, 1 or more", "#window >= 1"),
        check("A result covers at most 2^40 samples", f"{_samples_in_result(block)} <= 2**40"),
        hide="none",
    )


def _ddof(block: str) -> list[Parameter]:
    rule = "The divisor's ddof is 0 or more, and less than the samples in a result"
    in_range = check(rule, f"0 <= #ddof < {_samples_in_result(block)}")
    return [_count("ddof", "Divisor: n minus", "1", in_range)]


def _dot_product() -> list[Parameter]:
    hide = visibility(HAS_TAPS, f"@dtype.takes_taps or {HAS_TAPS}")
    taps = Parameter(
        _fields("taps", "Taps (replace B)", "complex_vector", "", hide),
        (
            check("There are as many Taps as Window", "len(@taps) in (0, #window)"),
            check("Taps times Vector Length is at most 2^27", "len(@taps) * #vlen <= 2**27"),
        ),
        in_template(f"taps if {HAS_TAPS} else None"),
        CPP_TAPS,
        HAS_TAPS,
    )
    return [taps, _switch("conjugate", "Conjugate B"), _switch("normalize", "Normalize")]


def _clip_limit(name: str, label: str, *asserts: str) -> Parameter:
    is_set = f"@{name} is not None"
    fields = _fields(name, label, "raw", "None", visibility(is_set))
    fields |= {"options": ["None"], "option_labels": ["The type's rail"]}
    python = in_template(f"{name} if {is_set} else None")
    return Parameter(fields, asserts, python, cpp_number(name), is_set)


def _clip_count() -> list[Parameter]:
    low, high = (
        "@dtype.rails[0] if @low is None else @low",
        "@dtype.rails[1] if @high is None else @high",
    )
    ordered = check(
        "The limits are numbers, and Low Limit is below High Limit", f"({low}) < ({high})"
    )
    return [_clip_limit("low", "Low Limit"), _clip_limit("high", "High Limit", ordered)]


def _taper() -> list[Parameter]:
    names = ["hann", "rect", "hamming", "blackman", "blackman_harris", "flattop", "custom"]
    labels = ["Hann", "Rectangular", "Hamming", "Blackman", "Blackman-Harris", "Flat top", "Custom"]
    custom = "@taper == 'custom'"
    taper = _choice("taper", "Taper", dict(zip(names, labels, strict=True)), "none")
    taper.python = in_template(f"taper_values if {custom} else repr(str(taper))")
    taper.cpp_if = "@taper != 'custom'"
    values = Parameter(
        _fields("taper_values", "Taper Values", "real_vector", "", visibility(in_dialog=custom)),
        (
            check(
                "There are as many Taper Values as FFT Size, with a finite sum that is not 0",
                "@taper != 'custom' or len(@taper_values) == #fft_size"
                " and 0 < abs(sum(@taper_values)) < 1e999",
            ),
        ),
        cpp=cpp_vector("taper_values", "std::vector<double>", "repr(float(x))"),
        cpp_if=custom,
    )
    return [taper, values]


def _own_options(block: str) -> list[Parameter]:
    decibels = _switch("db", "Decibels")
    in_range = check("There are 2 to 1024 Inputs", "2 <= #inputs <= 1024")
    inputs = _count("inputs", "Inputs", "2", in_range, hide="part")
    return {
        "stddev": _ddof(block),
        "mean_stddev": _ddof(block),
        "dot_product": _dot_product(),
        "min_every": [inputs],
        "max_every": [inputs],
        "power": [decibels],
        "min_max": [_switch("indices", "Positions", hide="part")],
        "clip_count": _clip_count(),
        "spectrum": [*_taper(), decibels],
    }.get(block, [])


def _sample_rate(has_vlen: bool) -> Parameter:
    """Companion takes samples a second, like `samp_rate`; the block takes items a second."""
    fields = _fields("sample_rate", "Sample Rate", "real", FLOWGRAPH_RATE, "none")
    fields |= {"options": [FLOWGRAPH_RATE, "0"], "option_labels": ["samp_rate", "0 (full speed)"]}
    rate = f"('samp_rate' if @sample_rate else 0) if sample_rate == {FLOWGRAPH_RATE!r} else "
    python = in_template(rate + "sample_rate")
    cpp = in_template(rate + "sample_rate if any(map(str.isalpha, sample_rate)) else @sample_rate")
    if has_vlen:
        python = f"({python})" + in_template("'' if vlen == '1' else ' / ' + vlen")
        cpp = f"double({cpp}) / {cpp_count('vlen')}"
    rule = check("Sample Rate is 0 or more, and finite", "0 <= @sample_rate < 1e999")
    return Parameter(fields, (rule,), python, cpp)


def _control() -> list[Parameter]:
    return [
        _switch("cumulative", "Cumulative"),
        _choice("tail", "Unfinished Window", {"drop": "Drop", "emit": "Emit"}),
        _text("reset_tag", "Reset Tag", ""),
        _text("rate_tag", "Rate Tag", "rx_rate"),
    ]


def _tuning() -> list[Parameter]:
    return [
        _choice("backend", "Backend", {"auto": "Automatic", "cuda": "CUDA", "cpu": "CPU"}),
        _number(
            _fields("device", "CUDA Device", "int", "0"),
            check("CUDA Device is 0 or more", "@device >= 0"),
        ),
        _number(
            _fields("max_latency", "Max Latency (s)", "real", "0.01"),
            check("Max Latency is 0 to 3600 seconds", "0 <= @max_latency <= 3600"),
        ),
        _count(
            "batch_bytes",
            "Batch Bytes (0: auto)",
            "0",
            check("Batch Bytes is 0 to 2^28", "0 <= #batch_bytes <= 2**28"),
        ),
        _choice("transfer", "Transfer to GPU", {"auto": "Automatic", "staged": "Staged"}),
    ]


def _on_tab(tab: str, group: list[Parameter]) -> list[Parameter]:
    for parameter in group:
        parameter.fields["category"] = tab
    return group


def parameters(block: str) -> list[Parameter]:
    """The block's parameters after its type menus, in the dialog's order."""
    vlen = _count(
        "vlen", "Vector Length", "1", check("Vector Length is 1 to 2^20", "1 <= #vlen <= 2**20")
    )
    rate = _sample_rate(has_vlen=block != "spectrum")
    tuning = _on_tab("Advanced", _tuning())
    if not catalog.is_windowed(block):
        return [*_own_options(block), rate, vlen, *tuning]

    if block == "spectrum":
        in_range = check("FFT Size is 16 to 2^20", "16 <= #fft_size <= 2**20")
        fft_size = _count("fft_size", "FFT Size", "1024", in_range, hide="none")
        sizes = [fft_size, _window(block), rate]
    else:
        per_bin = _switch("per_bin", "Per Bin", True, visibility(in_dialog="#vlen > 1"))
        sizes = [_window(block), rate, vlen, per_bin]
    scale = _number(
        _fields("scale", "Scale (÷ 2^n)", "int", "0"),
        check("Scale is -63 to 63", "-63 <= @scale <= 63"),
    )
    return [*sizes, *_own_options(block), scale, *_on_tab("Control", _control()), *tuning]

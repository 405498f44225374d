# SPDX-License-Identifier: GPL-3.0-or-later
"""Fails unless each hot kernel of an aarch64 library has an innermost loop that uses NEON."""

import re
import subprocess
import sys

F32, FC32 = r"sample<\(sample_type\)7,", r"sample<\(sample_type\)14,"
S16, SC8 = r"sample<\(sample_type\)3,", r"sample<\(sample_type\)10,"

# Each loop's function, and an instruction on whole registers that does its arithmetic.
HOT_LOOPS = {
    "sum of fc32": (rf"reduce_flat<sum_op<{FC32}", r"fadd\tv\d+\.2d"),
    "power of f32": (rf"reduce_flat<power_op<{F32}", r"fmla\tv\d+\.2d"),
    "power of sc8": (rf"reduce_flat<power_op<{SC8}", r"(mla|mul|smull2?|smlal2?)\tv\d+\.(4s|8h)"),
    "deviation of fc32": (rf"reduce_flat<float_moments_op<{FC32}", r"fmla\tv\d+\.2d"),
    "sums of bins": (rf"reduce_bins<sum_op<{F32}", r"fadd\tv\d+\.2d"),
    "min_max of f32": (rf"reduce_flat<min_max_op<{F32}", r"fcmgt\tv\d+\.4s"),
    "min_max of s16": (rf"reduce_flat<min_max_op<{S16}", r"smin\tv\d+\.4s"),
    "max-hold of bins": (rf"reduce_bins<min_max_op<{F32}", r"fcmg[et]\tv\d+\.4s"),
    "norm of fc32": (rf"reduce_flat<norm_op<{FC32}", r"fsqrt\tv\d+\.2d"),
    "dot product of fc32": (rf"reduce_flat<dot_op<{FC32}", r"fmla\tv\d+\.2d"),
    "sliding sum": (rf"slide_\w+<sum_op<{F32}", r"fadd\tv\d+\.2d"),
    "sliding deviation": (rf"slide_\w+<float_moments_op<{F32}", r"fsqrt\tv\d+\.2d"),
    "histogram": (r"histogram::", r"fdiv\tv\d+\.2d"),
    "taper": (r"unpack_", r"fmul\tv\d+\.4s"),
    "spectrum's powers": (r"powers::", r"fmla\tv\d+\.2d"),
    "spectrum's decibels": (r"powers::", r"fdiv\tv\d+\.4s"),
    "correlate's products": (r"correlate::fuse_on_cpu", r"fmls\tv\d+\.4s"),
    "correlate's peaks": (r"correlate::.*scan_row", r"smax\tv\d+\.4s"),
    "covariance": (r"pairs::", r"fmls\tv\d+\.2d"),
}


def innermost_loops(code):
    """The text of each run of instructions that a branch repeats, and that holds no other."""
    lines = {int(at, 16): text for at, text in re.findall(r"^ *(\w+):\t(.*)", code, re.M)}
    jumps = re.findall(r"^ *(\w+):\t(?:b\.\w+|[ct]bn?z)\t(?:.*, )?(\w+) <", code, re.M)
    loops = [(int(to, 16), int(at, 16)) for at, to in jumps if int(to, 16) < int(at, 16)]
    for start, end in loops:
        if not any(start <= inner and last < end for inner, last in loops):
            yield "\n".join(lines.get(at, "") for at in range(start, end, 4))


def main(library):
    command = ["aarch64-linux-gnu-objdump", "-dC", "--no-show-raw-insn", library]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    listing = re.sub(r"gr::cureduce::(kernels::)?", "", listing)
    functions = [each.partition("\n") for each in listing.split("\n\n")]
    scalar = [
        name
        for name, (function, instruction) in HOT_LOOPS.items()
        if not any(
            re.search(instruction, loop)
            for heading, _, code in functions
            if re.search(function, heading)
            for loop in innermost_loops(code)
        )
    ]
    print(f"{len(HOT_LOOPS) - len(scalar)} of {len(HOT_LOOPS)} hot loops use NEON")
    return f"These do not: {', '.join(scalar)}" if scalar else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))

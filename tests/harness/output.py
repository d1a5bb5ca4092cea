"""Compares what a program printed with what its plain C build printed."""
import math
import re
from itertools import zip_longest


def same_word(got: str, want: str, tolerance: float) -> bool:
    if got == want:
        return True
    if re.fullmatch(r"[-+]?\d+", want):
        return False
    try:
        got_value, want_value = float(got), float(want)
    except ValueError:
        return False
    if math.isnan(want_value):
        return math.isnan(got_value)
    return math.isfinite(want_value) and abs(got_value - want_value) <= tolerance * max(1.0, abs(want_value))


def first_difference(got: str, want: str, tolerance: float) -> str | None:
    """Text and integers must match exactly, other numbers within the tolerance."""
    lines = zip_longest(got.splitlines(), want.splitlines(), fillvalue="(no line)")
    for number, (got_line, want_line) in enumerate(lines, 1):
        words = zip_longest(got_line.split(), want_line.split(), fillvalue="")
        if not all(same_word(a, b, tolerance) for a, b in words):
            return f"line {number} differs\n  printed: {got_line[:300]}\n  plain C: {want_line[:300]}"
    return None

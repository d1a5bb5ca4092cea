"""Reads KILN_TRACE's lines and checks a case's directives against them."""
import re
from collections.abc import Mapping

from .case import Case
from .tools import require

Line = dict[str, str]


def parse(stderr: str) -> list[Line]:
    return [dict(re.findall(r"(\w+)=(\S+)", line))
            for line in stderr.splitlines() if re.match(r"kiln: (call|data)=", line)]


def device_kinds(devices: str) -> set[str]:
    return {device.split(":")[0] for device in devices.split("+")}


def calls_of(function: str, lines: list[Line]) -> list[Line]:
    calls = [line for line in lines if line.get("call") == function]
    require(calls, f"the trace shows no call of {function}")
    return calls


def check_serial(function: str, lines: list[Line]) -> None:
    for call in calls_of(function, lines):
        require(call["device"] == "serial" and call["kernels"] == "0", f"{function} ran a kernel, and must not")


def check_parallel(function: str, least: int, kinds: set[str], lines: list[Line]) -> None:
    require(any(int(call["threads"]) >= least and device_kinds(call["device"]) == kinds
                for call in calls_of(function, lines)),
            f"no call of {function} ran on {'+'.join(sorted(kinds))} with {least} threads")


def check_bytes(case: Case, lines: list[Line]) -> None:
    for field in ("up", "down", "peak"):
        figures = [int(line.get(field, 0)) for line in lines]
        total = max(figures, default=0) if field == "peak" else sum(figures)
        for most in case.says(field):
            require(0 < total <= int(most), f"{field} is {total} bytes; it must be above 0 and at most {most}")


def check_schedule(name: str, functions: list[str], lines: list[Line]) -> None:
    found = {line["call"] for line in lines if line.get("schedule") == name}
    require(found == set(functions), f"{sorted(found)} ran in {name}, and {sorted(functions)} should have")


def check(case: Case, env: Mapping[str, str], stderr: str) -> None:
    lines = parse(stderr)
    kinds = device_kinds(env["KILN_DEVICE"].split(",")[-1])
    for function in case.says("serial"):
        check_serial(function, lines)
    for function, least in map(str.split, case.says("parallel")):
        if kinds == {"serial"}:
            check_serial(function, lines)
        elif kinds == {"auto"}:
            calls_of(function, lines)
        else:
            check_parallel(function, int(least), kinds, lines)
    for name, *functions in map(str.split, case.says("schedule")):
        if env.get("KILN_SCHEDULE") == name and "KILN_SLICES" not in env:
            check_schedule(name, functions, lines)
    for function, count in map(str.split, case.says("kernels") if kinds == {"cpu"} else []):
        require(all(call["kernels"] == count for call in calls_of(function, lines)),
                f"{function} did not run {count} kernels")
    if env.get("KILN_MEMORY") == "copy":
        check_bytes(case, lines)


def check_lanes(functions: list[str], widths: set[int], stderr: str) -> None:
    for function in functions:
        used = {int(call["lanes"]) for call in calls_of(function, parse(stderr))}
        require(used & widths, f"{function} ran with lanes={max(used)}, not {' or '.join(map(str, sorted(widths)))}")

"""Timing and reporting, shared by the benchmarks."""

import os
import subprocess
import sys
import time
from pathlib import Path

CASES = {}


def case(function):
    """Registers a benchmark, under its function's name, with `python benches/run.py`."""
    CASES[function.__name__] = function
    return function


def shared_data(name):
    """The path of a public network; None, with a remark, if there is no data folder."""
    if folder := os.environ.get("NETPORTRAIT_SHARED"):
        return Path(folder, "data", name)
    print(f"skipped {name}: NETPORTRAIT_SHARED is not set", file=sys.stderr)
    return None


def best_time(call, budget=0.5):
    """The shortest run, in seconds, of as many as start within `budget` seconds."""
    best, deadline = float("inf"), time.perf_counter() + budget
    while True:
        start = time.perf_counter()
        call()
        end = time.perf_counter()
        best = min(best, end - start)
        if end > deadline:
            return best


def time_and_peak(setup, statement):
    """Seconds for `statement`, and the peak resident megabytes of a fresh Python that runs it."""
    program = f"""
import time
{setup}
start = time.perf_counter()
{statement}
seconds = time.perf_counter() - start
print(seconds, open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
    output = subprocess.check_output([sys.executable, "-c", program], cwd=Path(__file__).parent)
    seconds, kilobytes = output.split()[-2:]
    return float(seconds), int(kilobytes) * 1024 / 1e6


def duration(seconds):
    for unit, scale in [("s", 1), ("ms", 1e-3)]:
        if seconds >= scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def against(peer, ours):
    """A peer's time, and how many times faster we are."""
    return f"{duration(peer)} ({peer / ours:.1f}x)"


def header(*columns):
    """Starts a Markdown table, ready for docs/performance.md."""
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)

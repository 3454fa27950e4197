"""Timing a process, and watching the memory of all its descendants."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import psutil


@dataclass(frozen=True)
class Measure:
    seconds: float
    peak_gb: float
    """The sum of resident sizes, which counts shared pages once for each process."""
    used_jvm: bool
    printed: str

    @property
    def answer(self) -> Any:
        return json.loads(self.printed.splitlines()[-1])


def measure(*arguments: object) -> Measure:
    """Run Python with these arguments."""
    peak, used_jvm, began = 0, False, time.perf_counter()
    with tempfile.TemporaryFile("w+") as printed, tempfile.TemporaryFile("w+") as errors:
        process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=printed, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):
                tree = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in tree))
                used_jvm = used_jvm or any(member.name() == "java" for member in tree)
            with suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
                process.wait(0.2)
        seconds = time.perf_counter() - began
        for file in (printed, errors):
            file.seek(0)
        if process.returncode:
            raise SystemExit(f"{' '.join(map(str, arguments))} failed:\n{errors.read()[-3000:]}")
        return Measure(seconds, peak / 1e9, used_jvm, printed.read())


def show(name: str, seconds: Sequence[float], peak_gb: float | None = None) -> float:
    """Print a line, and return the median."""
    median = statistics.median(seconds)
    memory = "" if peak_gb is None else f"{peak_gb:5.1f} GB"
    print(f"  {name:<52}{median:7.1f} s {memory:>9}   ({', '.join(f'{one:.1f}' for one in seconds)})", flush=True)
    return median


def repeated(name: str, repeats: int, once: Callable[[], Measure]) -> float:
    runs = [once() for _ in range(repeats)]
    return show(name, [run.seconds for run in runs], max(run.peak_gb for run in runs))


def ratio(name: str, value: float) -> None:
    print(f"  {name:<52}{value:7.2f} x", flush=True)

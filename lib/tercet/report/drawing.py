"""Drawing charts in a process of their own, since the JavaScript engine aborts its process when it cannot start."""

import atexit
import json
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from typing import Any

from tercet.errors import InputError

_PROGRAM = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
import vl_convert
for line in sys.stdin:
    try:
        answer = {"svg": vl_convert.vegalite_to_svg(json.loads(line), allowed_base_urls=[])}
    except ValueError as error:
        answer = {"error": str(error)}
    print(json.dumps(answer), flush=True)
"""
_ONE_AT_A_TIME = threading.Lock()


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.wait()


@cache
def _engine() -> "subprocess.Popen[bytes]":
    """It serves every chart, and ends with this process."""
    command = [sys.executable, "-P", "-c", _PROGRAM]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    atexit.register(_end, process)
    return process


def draw(spec: dict[str, Any]) -> str:
    """A Vega-Lite chart as SVG."""
    with _ONE_AT_A_TIME:
        process, line = _engine(), b""
        assert process.stdin and process.stdout
        try:
            with suppress(BrokenPipeError):
                process.stdin.write(json.dumps(spec).encode() + b"\n")
                process.stdin.flush()
                line = process.stdout.readline()
        finally:
            if not line:  # Also after an interruption, whose late answer would be taken for the next chart's.
                _engine.cache_clear()
                process.kill()
    if not line:
        raise InputError(
            "The report's charts could not be drawn. Their engine reserves far more address space than it uses, so "
            "lift any `ulimit -v` and run again; the finished stages are kept. `--until train` needs no charts."
        )
    answer = json.loads(line)
    if "error" in answer:
        raise ValueError(answer["error"])
    return str(answer["svg"])

"""Runs an evaluator in a child process, so that nothing it prints is taken for the result."""

from __future__ import annotations

import json
import math
import os
import subprocess
import sys
import threading
from collections import deque
from pathlib import Path
from typing import Any, NoReturn

KEPT_CHUNKS = 1024
MAX_TEXT = 8000


def run(arguments: list[str]) -> tuple[int, str]:
    """Returns the exit status of this Python on the arguments, and the end of its output."""
    # The stand-ins here are namespace packages, so a tool that is installed wins over them.
    search = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(Path(__file__).resolve().parent)]))
    reader, writer = os.pipe()
    environment = {**os.environ, "PYTHONPATH": search}
    child = subprocess.Popen([sys.executable, *arguments], stdout=writer, stderr=writer, env=environment)
    os.close(writer)
    tail: deque[bytes] = deque(maxlen=KEPT_CHUNKS)

    def collect() -> None:
        for chunk in iter(lambda: os.read(reader, 4096), b""):
            tail.append(chunk)

    collector = threading.Thread(target=collect, daemon=True)
    collector.start()
    status = child.wait()
    collector.join(0.5)  # a worker left behind may hold the pipe open for ever
    return status, b"".join(tail.copy()).decode(errors="replace")


def plain(value: Any) -> Any:
    """Converts what json cannot write, such as NumPy's numbers."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value.tolist() if hasattr(value, "tolist") else str(value)


def is_number(value: Any) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool)


def fail(reason: str, details: str = "") -> NoReturn:
    """Ends with the reason as the last line, which is the one that is shown."""
    print(details[-MAX_TEXT:], file=sys.stderr)
    sys.exit(" ".join(reason.split()))


def fail_without_result(status: int, output: str) -> NoReturn:
    last = output.strip().rpartition("\n")[2] if status > 0 else ""
    fail(f"the evaluator ended with status {status} and no result. {last}", output)


def report(fitness: Any, metrics: dict[str, Any], feedback: str) -> None:
    if not is_number(fitness):
        fail(f"the evaluator's score is {fitness!r}, not a number", feedback)
    kept = {
        name: value[:MAX_TEXT] if isinstance(value, str) else value
        for name, value in metrics.items()
        if isinstance(value, (str, bool)) or (is_number(value) and math.isfinite(value))
    }
    print(json.dumps({"fitness": fitness, "metrics": kept, "feedback": feedback[:MAX_TEXT]}))

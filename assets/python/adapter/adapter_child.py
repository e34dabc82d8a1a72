"""Runs an evaluator in a child process, so that nothing it prints is taken for the result."""

from __future__ import annotations

import importlib.util
import json
import math
import os
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import adapter_patches

KEPT_CHUNKS = 1024
MAX_TEXT = 8000
# The child answers through a pipe, since a program could write any file that it can.
CHANNEL = "CULTIVAR_ADAPTER_CHANNEL"
leave = os._exit


class Pipe:
    """Keeps the last so many chunks of what a child writes, or all of them."""

    def __init__(self, kept: int | None) -> None:
        self.reader, self.writer = os.pipe()
        self.chunks: deque[bytes] = deque(maxlen=kept)
        self.collector = threading.Thread(target=self.collect, daemon=True)
        self.collector.start()

    def collect(self) -> None:
        for chunk in iter(lambda: os.read(self.reader, 4096), b""):
            self.chunks.append(chunk)

    def text(self) -> str:
        os.close(self.writer)
        self.collector.join(0.5)  # a worker left behind may hold the pipe open for ever
        return b"".join(self.chunks.copy()).decode(errors="replace")


def run() -> tuple[Any, int, str]:
    """Runs this script again as the child. Returns its answer or None, its exit status, and the end of its output."""
    # The stand-ins here are namespace packages, so a tool that is installed wins over them.
    search = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(Path(__file__).resolve().parent)]))
    answers, output = Pipe(None), Pipe(KEPT_CHUNKS)
    status = subprocess.call(
        [sys.executable, *sys.argv],
        stdout=output.writer,
        stderr=output.writer,
        pass_fds=[answers.writer],
        env={**os.environ, "PYTHONPATH": search, CHANNEL: str(answers.writer)},
    )
    lines = answers.text().strip().splitlines() if status == 0 else []
    if len(lines) > 1:
        fail("the program wrote a result of its own")
    message = json.loads(lines[0]) if lines else {}
    if message.get("patched"):
        fail("the program replaced " + ", ".join(message["patched"][:5]) + "; it must leave what measures it alone")
    return message.get("answer"), status, output.text()


def is_child() -> bool:
    return CHANNEL in os.environ


class Child:
    """Loads the evaluator, and answers the parent once."""

    def __init__(self, evaluator: Path, program: Path, name: str) -> None:
        self.channel, self.program = int(os.environ.pop(CHANNEL)), program.resolve()
        os.set_inheritable(self.channel, False)
        path = evaluator.resolve()
        sys.path.insert(0, str(path.parent))
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec and spec.loader, f"{path.name} is not a Python file"
        self.loader, self.evaluator = spec.loader, importlib.util.module_from_spec(spec)
        if name == "__main__":
            self.evaluator.__spec__ = None  # as in a script, so that multiprocessing finds it by its path
        sys.modules[name] = self.evaluator

    def load(self) -> ModuleType:
        self.loader.exec_module(self.evaluator)
        return self.evaluator

    def answer(self, work: Callable[[], Any]) -> NoReturn:
        """Ends the process without waiting for threads that the evaluator gave up on, or for exit handlers."""
        status = 0
        try:
            message = {"answer": work(), "patched": adapter_patches.find(self.evaluator, self.program)}
            with open(self.channel, "w") as channel:
                channel.write("\n" + json.dumps(message))
        except BaseException:  # noqa: BLE001 - sys.exit in a candidate is a failure too
            traceback.print_exc()
            status = 1
        sys.stdout.flush()
        leave(status)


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

"""Runs the Python nodes of a workflow, each in a thread of one interpreter.

Cultivar and this program exchange lines of JSON. Anything that touches the run
is a call back to Cultivar, so that its rules exist once.
"""

from __future__ import annotations

import base64
import json
import linecache
import math
import os
import pickle
import queue
import sys
import threading
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

Json = dict[str, Any]
MAX_DEPTH = 32
EXACT_INTEGERS = 2**53  # Cultivar would round longer ones
PROJECT = Path(sys.argv[1])

# Scripts and their children keep the usual streams; the exchange gets its own.
incoming = os.fdopen(os.dup(0), "rb")
outgoing = os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)

sending = threading.Lock()
replies: dict[int, queue.SimpleQueue[Json]] = {}
# Variables that cannot be pickled last as long as this interpreter.
unpicklable: dict[str, Any] = {}


def send(message: Json) -> None:
    line = json.dumps(message).encode() + b"\n"
    with sending:
        outgoing.write(line)
        outgoing.flush()


def is_plain(value: Any, depth: int = 0) -> bool:
    """Tell whether a value comes back from JSON exactly as it went in."""
    kind = type(value)
    if kind is float:
        return math.isfinite(value) and not value.is_integer()
    if kind is int:
        return bool(abs(value) < EXACT_INTEGERS)
    if kind is list and depth < MAX_DEPTH:
        return all(is_plain(item, depth + 1) for item in value)
    if kind is dict and depth < MAX_DEPTH:
        return all(type(key) is str and is_plain(item, depth + 1) for key, item in value.items())
    return value is None or kind in (str, bool)


def to_json(value: Any, depth: int = 0) -> Any:
    """Return the nearest JSON, which is what templates and other nodes see."""
    if isinstance(value, dict) and depth < MAX_DEPTH:
        return {str(key): to_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, (list, tuple)) and depth < MAX_DEPTH:
        return [to_json(item, depth + 1) for item in value]
    if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        value = value.item()
    if isinstance(value, int):
        return value if abs(value) < EXACT_INTEGERS else str(value)
    if value is None or isinstance(value, str) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return str(value)


def freeze(value: Any, name: str) -> str:
    try:
        return base64.b64encode(pickle.dumps(value)).decode()
    except Exception:  # noqa: BLE001 - pickling raises whatever the object does
        unpicklable["@" + name] = value
        return "@" + name


def thaw(frozen: str, fallback: Any) -> Any:
    if frozen.startswith("@"):
        if frozen not in unpicklable:
            name = frozen.split(" ", 1)[1]
            print(f"{name} cannot be pickled, and was lost when Python ended; only its text is left.", flush=True)
        return unpicklable.get(frozen, fallback)
    return pickle.loads(base64.b64decode(frozen))


class Link:
    """One node's line to Cultivar."""

    def __init__(self, request: int) -> None:
        self.request = request
        self.turn = threading.Lock()

    def call(self, method: str, **arguments: Any) -> Any:
        with self.turn:
            send({"id": self.request, "call": method, "arguments": to_json(arguments)})
            reply = replies[self.request].get()
        if reply.get("error"):
            raise RuntimeError(reply["error"])
        return reply.get("value")


class Logger:
    """The logger of a script."""

    def __init__(self, link: Link) -> None:
        self.link = link

    def log(self, *parts: Any) -> None:
        self.link.call("log", text=" ".join(map(str, parts)))

    def error(self, *parts: Any) -> None:
        self.link.call("log", text=" ".join(map(str, parts)), error=True)

    info = log
    warning = error


class Histories:
    """The json_history of a script."""

    def __init__(self, link: Link) -> None:
        self.link = link

    def load_history(self, folder: str | Path) -> Any:
        try:
            return json.loads(Path(folder, "history.json").read_bytes())
        except (OSError, ValueError):
            return {}

    def save_history(self, folder: str | Path, data: Json) -> None:
        self.link.call("save_history", folder=folder, history=data)

    def init_new_history(self, folder: str | Path, parent: str | Path | None, parent_history: Any = None) -> Any:
        return self.link.call("init_history", folder=folder, parent=parent, history=parent_history)


def with_path(attempt: Any) -> Any:
    return attempt and {**attempt, "path": Path(attempt["path"])}


class Service:
    """The service of a script."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.logger = Logger(link)
        self.tasks_dir = PROJECT
        self.stop_event = threading.Event()  # never set: a stop ends the interpreter

    def __getattr__(self, name: str) -> Any:
        if name not in ("config", "workflow_graph", "new_branch_meta"):
            raise AttributeError(f"service has no {name!r}")
        return self.link.call(name)

    def scan_experiments(self, branch_dir: str | Path) -> tuple[list[Json], Json | None, Json | None]:
        found = self.link.call("scan", folder=branch_dir)
        return [with_path(each) for each in found["all"]], with_path(found["improved"]), with_path(found["last"])

    def generate_next_node(self, b: int, last_improved: Any, last_attempt: Any) -> tuple[int, int, Path | None]:
        found = self.link.call("next", improved=last_improved, last=last_attempt)
        return found["l"], found["s"], Path(found["parent"]) if found["parent"] else None

    def setup_workspace(self, branch_dir: str | Path, L: int, S: int, parent: str | Path | None, b: int) -> Path:
        return Path(self.link.call("setup", folder=branch_dir, branch=int(b), level=L, step=S, parent=parent))

    def get_max_branch_idx(self) -> Any:
        return self.link.call("highest_branch")

    def setup_branch(self) -> Any:
        return self.link.call("branch")

    def _generate_lessons(self, branch_dir: str | Path, B: int, L: int, S: int) -> Any:
        return self.link.call("lessons")

    def validate_environment(self) -> bool:
        """The project was validated before the run began."""
        return True

    def backup_root_files(self) -> None:
        """The sandbox keeps the project's files out of reach, so there is nothing to back up."""

    restore_root_files = backup_root_files


def execute(request: Json, module: ModuleType) -> str:
    """Run a node's code and return its traceback, or "" if it succeeded."""
    code, name = request["code"], f"<{request['node']}>"
    linecache.cache[name] = (len(code), None, code.splitlines(True), name)
    sys.modules[module.__name__] = module  # where dataclasses and process pools look for its definitions
    try:
        exec(compile(code, name, "exec", dont_inherit=True), vars(module))  # noqa: S102 - running it is the point
    except BaseException as error:  # noqa: BLE001 - sys.exit must not end the thread unheard
        if not isinstance(error, SystemExit) or error.code:
            frames = error.__traceback__.tb_next if error.__traceback__ else None
            return "".join(traceback.format_exception(type(error), error, frames)).strip()
    finally:
        del sys.modules[module.__name__]  # so that no variable is pickled by a name that a resume lacks
        sys.stdout.flush()
    return ""


def run(request: Json) -> Json:
    link, context = Link(request["id"]), request["context"]
    for name, frozen in request["objects"].items():
        context[name] = thaw(frozen, context.get(name))
    module = ModuleType(f"__node_{request['id']}__")
    scope = vars(module)
    scope.update(
        context=context,
        result=False,
        worker_idx=context.get("worker_idx"),
        service=Service(link),
        logger=Logger(link),
        json_history=Histories(link),
        os=os,
        sys=sys,
        json=json,
        Path=Path,
    )
    error = execute(request, module)
    thread = request["thread"]
    objects = {str(name): freeze(value, f"{thread} {name}") for name, value in context.items() if not is_plain(value)}
    return {"context": to_json(context), "objects": objects, "result": to_json(scope.get("result")), "error": error}


def answer(request: Json) -> None:
    try:
        outcome = run(request)
    except Exception:  # noqa: BLE001 - Cultivar waits for an answer whatever happens
        outcome = {"error": traceback.format_exc().strip()}
    del replies[request["id"]]
    send({"id": request["id"], **outcome})


def main() -> None:
    sys.path.insert(0, str(PROJECT))  # also after a node changes folder
    for line in incoming:
        message = json.loads(line)
        if "code" in message:
            if not replies:  # all nodes share one working folder
                os.chdir(PROJECT)
            replies[message["id"]] = queue.SimpleQueue()
            threading.Thread(target=answer, args=(message,), daemon=True).start()
        else:
            replies[message["id"]].put(message)


if __name__ == "__main__":
    main()

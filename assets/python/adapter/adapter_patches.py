"""Finds what a program has changed in the evaluator that loaded it, and in the libraries that it measures with.

Code in one process can always get at the rest. This catches the plain ways, and seals nothing.
"""

from __future__ import annotations

import ast
import builtins
import math
import os
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from types import FunctionType, ModuleType

LIBRARIES = {"builtins", "json", "math", "numpy", "random", "scipy", "shinka", "sklearn", "statistics", "time", "timeit", "torch"}
HARMLESS = {"builtins.print", "builtins.input", "builtins.exit", "builtins.quit"}
BUILT_IN = [(module, dict(vars(module))) for module in (builtins, math, time)]


def is_from(value: object, program: Path) -> bool:
    return type(value) is FunctionType and os.path.abspath(value.__code__.co_filename) == str(program)


def in_libraries(program: Path) -> Iterator[str]:
    for title, module in list(sys.modules.items()):
        if title.partition(".")[0] in LIBRARIES:
            members = dict(getattr(module, "__dict__", {}))
            yield from (f"{title}.{name}" for name, value in members.items() if is_from(value, program))
    for module, members in BUILT_IN:
        for name, value in members.items():
            now = getattr(module, name, None)
            # A function was judged above by its file, since libraries patch each other.
            if now is not value and type(now) is not FunctionType and (callable(value) or module is math):
                yield f"{module.__name__}.{name}"


def constants(source: bytes) -> Iterator[tuple[str, object]]:
    """Lists the plain values that the evaluator gives to a name in capitals, and never changes."""
    if b"globals()" in source or b"import *" in source:
        return
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    stores = Counter(node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load))
    stores.update(node.asname or node.name for node in nodes if isinstance(node, ast.alias))
    for node in tree.body:
        if isinstance(node, (ast.Assign, ast.AnnAssign)) and isinstance(node.value, ast.Constant):
            name = ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
            if name.isupper() and stores[name] == 1:
                yield name, node.value.value


def in_evaluator(evaluator: ModuleType, program: Path) -> Iterator[str]:
    source, members = Path(str(evaluator.__file__)).read_bytes(), vars(evaluator)
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef) and is_from(members.get(node.name), program):
            yield f"the evaluator's {node.name}"
    for name, value in constants(source):
        if repr(members.get(name, value)) != repr(value):
            yield f"the evaluator's {name}"


def find(evaluator: ModuleType, program: Path) -> list[str]:
    found = [*in_evaluator(evaluator, program), *in_libraries(program)]
    return [name for name in found if name not in HARMLESS]

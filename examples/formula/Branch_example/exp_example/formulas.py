"""Reads a formula as arithmetic, never as code, and compares it with measurements."""

import ast
import csv
import math
import operator
from collections.abc import Callable

INPUTS = ("angle", "speed", "current")
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "abs": abs,
    **{name: getattr(math, name) for name in ("sin", "cos", "tanh", "exp", "log", "sqrt")},
}
OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}

Values = dict[str, float]


def read_table(path: str) -> list[Values]:
    with open(path, newline="") as table:
        return [{name: float(cell) for name, cell in row.items()} for row in csv.DictReader(table)]


def parse(formula: str) -> ast.expr:
    return ast.parse(formula.strip(), mode="eval").body


def size(formula: ast.expr) -> int:
    """Counts names, numbers and operators."""
    return sum(isinstance(node, ast.expr) and not isinstance(node, ast.Call) for node in ast.walk(formula))


def compute(node: ast.expr, values: Values) -> float:
    if isinstance(node, ast.Constant) and isinstance(node.value, (int, float)):
        return float(node.value)
    if isinstance(node, ast.Name) and node.id in values:
        return float(values[node.id])
    if isinstance(node, ast.UnaryOp) and type(node.op) in OPERATORS:
        return OPERATORS[type(node.op)](compute(node.operand, values))
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        return OPERATORS[type(node.op)](compute(node.left, values), compute(node.right, values))
    if isinstance(node, ast.Call) and ast.unparse(node.func) in FUNCTIONS and len(node.args) == 1:
        return FUNCTIONS[ast.unparse(node.func)](compute(node.args[0], values))
    raise SystemExit(f"{ast.unparse(node)} is not allowed in a formula")


def residuals(formula: ast.expr, constants: Values, rows: list[Values]) -> list[float]:
    return [compute(formula, constants | {name: row[name] for name in INPUTS}) - row["acceleration"] for row in rows]


def root_mean_square(errors: list[float]) -> float:
    return math.hypot(*errors) / math.sqrt(len(errors))

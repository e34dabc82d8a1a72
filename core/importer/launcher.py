"""Prints, as JSON, the settings written out in a ShinkaEvolve launcher. It runs none of it."""

from __future__ import annotations

import ast
import json
import sys
import textwrap
from pathlib import Path
from typing import Any

SECTIONS = {"EvolutionConfig": "evo_config", "DatabaseConfig": "db_config", "JobConfig": "job_config"}
COMPUTED = "(computed)"


def value_of(node: ast.expr, names: dict[str, Any]) -> Any:
    if isinstance(node, ast.Name):
        return names.get(node.id, COMPUTED)
    if isinstance(node, (ast.List, ast.Tuple)):
        items = [value_of(item, names) for item in node.elts]
        return COMPUTED if COMPUTED in items else items
    if isinstance(node, ast.Dict):
        return {str(value_of(k, names) if k else "**"): value_of(v, names) for k, v in zip(node.keys, node.values)}
    if isinstance(node, ast.BinOp):
        return combined(value_of(node.left, names), node.op, value_of(node.right, names))
    if isinstance(node, ast.Call):
        return result_of(node, names)
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return COMPUTED


def combined(left: Any, operator: ast.operator, right: Any) -> Any:
    addable = type(left) is type(right) and isinstance(left, (str, list, int)) and COMPUTED not in (left, right)
    return left + right if addable and isinstance(operator, ast.Add) else COMPUTED


def result_of(call: ast.Call, names: dict[str, Any]) -> Any:
    name = ast.unparse(call.func).rpartition(".")[2]
    if name == "dict" or section_of(call):
        return {keyword.arg: value_of(keyword.value, names) for keyword in call.keywords if keyword.arg}
    if name == "dedent" and call.args:
        return textwrap.dedent(str(value_of(call.args[0], names)))
    if name == "strip" and isinstance(call.func, ast.Attribute):
        return value_of(call.func.value, names)
    return COMPUTED


def settings_in(tree: ast.Module) -> dict[str, dict[str, Any]]:
    names: dict[str, Any] = {}
    settings: dict[str, dict[str, Any]] = {section: {} for section in SECTIONS.values()}
    # The variables that hold a section's object, as after "job = LocalJobConfig()".
    holders = dict(settings)
    for node in sorted(ast.walk(tree), key=lambda node: getattr(node, "lineno", 0)):
        if isinstance(node, ast.Call) and (section := section_of(node)):
            settings[section].update(result_of(node, names))
        elif isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign)) and node.value:
            target = ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
            owner, _, field = target.replace("['", ".").replace("']", "").rpartition(".")
            held = settings["evo_config"] if field == "task_sys_msg" and owner else holders.get(owner.rpartition(".")[2])
            scope, name = (names, target) if held is None else (held, field)
            value = value_of(node.value, names)
            scope[name] = combined(scope.get(name), node.op, value) if isinstance(node, ast.AugAssign) else value
            if isinstance(node.value, ast.Call) and (section := section_of(node.value)):
                holders[field] = settings[section]
    return settings


def section_of(call: ast.Call) -> str | None:
    return next((section for suffix, section in SECTIONS.items() if ast.unparse(call.func).endswith(suffix)), None)


if __name__ == "__main__":
    try:
        print(json.dumps(settings_in(ast.parse(Path(sys.argv[1]).read_bytes())), default=str))
    except SyntaxError as error:
        sys.exit(f"line {error.lineno}: {error.msg}")

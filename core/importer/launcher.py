"""Prints, as JSON, the settings written out in a ShinkaEvolve launcher. It runs none of it."""

from __future__ import annotations

import ast
import json
import sys
from pathlib import Path
from typing import Any

SECTIONS = {"EvolutionConfig": "evo_config", "DatabaseConfig": "db_config", "JobConfig": "job_config"}
COMPUTED = "(computed)"


def value_of(node: ast.expr, names: dict[str, Any]) -> Any:
    if isinstance(node, ast.Name):
        return names.get(node.id, COMPUTED)
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "dict":
        return {keyword.arg: value_of(keyword.value, names) for keyword in node.keywords if keyword.arg}
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in ("strip", "dedent"):
        return value_of(node.args[0] if node.args else node.func.value, names)
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return COMPUTED


def settings_in(tree: ast.Module) -> dict[str, dict[str, Any]]:
    names: dict[str, Any] = {}
    settings: dict[str, dict[str, Any]] = {section: {} for section in SECTIONS.values()}
    for node in sorted(ast.walk(tree), key=lambda node: getattr(node, "lineno", 0)):
        if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
            target = ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
            names[target] = value_of(node.value, names)
            if target.endswith((".task_sys_msg", "['task_sys_msg']")):
                settings["evo_config"]["task_sys_msg"] = names[target]
        elif isinstance(node, ast.Call):
            for suffix, section in SECTIONS.items():
                if ast.unparse(node.func).endswith(suffix):
                    settings[section].update({k.arg: value_of(k.value, names) for k in node.keywords if k.arg})
    return settings


if __name__ == "__main__":
    try:
        print(json.dumps(settings_in(ast.parse(Path(sys.argv[1]).read_bytes())), default=str))
    except SyntaxError as error:
        sys.exit(f"line {error.lineno}: {error.msg}")

"""Scores a program with an OpenEvolve evaluator, and prints the result."""

from __future__ import annotations

import argparse
import faulthandler
import importlib.util
import json
import math
import os
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any

import adapter_child


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evaluator", type=Path)
    parser.add_argument("program", type=Path)
    parser.add_argument("--cascade", type=float, nargs="*", help="run the stages, with these thresholds between them")
    parser.add_argument("--stage-timeout", type=float, default=300)
    parser.add_argument("--feature", action="append", default=[], help="a metric that describes, and is not averaged")
    parser.add_argument("--no-artifacts", action="store_true")
    parser.add_argument("--result", type=Path, help=argparse.SUPPRESS)
    return parser.parse_args()


def score(metrics: dict[str, Any], features: list[str]) -> Any:
    if "combined_score" in metrics:
        return metrics["combined_score"]
    numbers = [value for name, value in metrics.items() if name not in features and adapter_child.is_number(value)]
    numbers = [number for number in numbers if not math.isnan(number)]
    return sum(numbers) / len(numbers) if numbers else None


def admitted_failure(metrics: dict[str, Any]) -> str:
    """Evaluators catch a crash and return zeros, which would outrank a negative score."""
    error = metrics.get("error")
    if isinstance(error, str) and error.strip():
        return error
    if metrics.get("timeout") is True:
        return "the program timed out"
    return "the evaluator reported an error" if error is True or metrics == {"error": 0.0} else ""


def load_stages(options: argparse.Namespace) -> list[Any]:
    path = options.evaluator.resolve()
    sys.path.insert(0, str(path.parent))
    spec = importlib.util.spec_from_file_location(path.stem, path)
    assert spec and spec.loader, f"{path.name} is not a Python file"
    module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    if options.cascade is None or not hasattr(module, "evaluate_stage1"):
        return [module.evaluate]
    stages = [getattr(module, f"evaluate_stage{number}", None) for number in (1, 2, 3)]
    return stages[: stages.index(None)] if None in stages else stages


def evaluate(options: argparse.Namespace) -> dict[str, dict[str, Any]]:
    outcome: dict[str, dict[str, Any]] = {"metrics": {}, "artifacts": {}}
    program, thresholds = str(options.program.resolve()), list(options.cascade or [])
    for number, stage in enumerate(load_stages(options)):
        if number and thresholds:
            so_far, threshold = score(outcome["metrics"], options.feature), thresholds.pop(0)
            if not (adapter_child.is_number(so_far) and so_far >= threshold):
                outcome["artifacts"]["cascade"] = f"stopped after stage {number}: the score is below {threshold}"
                break
        if options.cascade is not None:  # unlike a signal or a thread, this also ends code stuck in C
            faulthandler.dump_traceback_later(options.stage_timeout, exit=True)
        result = stage(program)
        parts = {"metrics": getattr(result, "metrics", result), "artifacts": getattr(result, "artifacts", None) or {}}
        for name, part in parts.items():
            outcome[name].update(json.loads(json.dumps(dict(part), default=adapter_child.plain, skipkeys=True)))
        if admitted_failure(outcome["metrics"]):
            break
    return outcome


def be_the_child(options: argparse.Namespace) -> None:
    status = 0
    try:
        options.result.write_text(json.dumps(evaluate(options)))
    except BaseException:  # noqa: BLE001 - sys.exit in a candidate is a failure too
        traceback.print_exc()
        status = 1
    sys.stdout.flush()
    os._exit(status)  # waits for no thread that the evaluator gave up on


def main(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.json")
        status, output = adapter_child.run([__file__, *sys.argv[1:], "--result", str(result)])
        if status != 0 and "Timeout (" in output:
            adapter_child.fail(f"a stage timed out after {options.stage_timeout:g} seconds", output)
        if status != 0 or not result.exists():
            adapter_child.fail_without_result(status, output)
        outcome = json.loads(result.read_text())
    metrics, artifacts = outcome["metrics"], {} if options.no_artifacts else outcome["artifacts"]
    feedback = "\n".join(f"{name}: {value}" for name, value in artifacts.items())
    if admitted_failure(metrics):
        adapter_child.fail(admitted_failure(metrics), output + feedback)
    fitness = score(metrics, options.feature)
    supplied = {"complexity": options.program.stat().st_size, "score": fitness}
    metrics = {**{name: supplied[name] for name in options.feature if name in supplied}, **metrics}
    adapter_child.report(fitness, metrics, feedback)


if __name__ == "__main__":
    chosen = parse_options()
    if chosen.result:
        be_the_child(chosen)
    main(chosen)

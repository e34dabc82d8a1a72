"""Scores a program with an OpenEvolve evaluator, and prints the result."""

from __future__ import annotations

import argparse
import faulthandler
import json
import math
from pathlib import Path
from types import ModuleType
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


def stages_of(module: ModuleType, options: argparse.Namespace) -> list[Any]:
    if options.cascade is None or not hasattr(module, "evaluate_stage1"):
        return [module.evaluate]
    stages = [getattr(module, f"evaluate_stage{number}", None) for number in (1, 2, 3)]
    return stages[: stages.index(None)] if None in stages else stages


def evaluate(module: ModuleType, options: argparse.Namespace) -> dict[str, dict[str, Any]]:
    outcome: dict[str, dict[str, Any]] = {"metrics": {}, "artifacts": {}}
    program, thresholds = str(options.program.resolve()), list(options.cascade or [])
    for number, stage in enumerate(stages_of(module, options)):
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


def main(options: argparse.Namespace) -> None:
    if adapter_child.is_child():
        child = adapter_child.Child(options.evaluator, options.program, options.evaluator.stem)
        child.answer(lambda: evaluate(child.load(), options))
    outcome, status, output = adapter_child.run()
    if status != 0 and "Timeout (" in output:
        adapter_child.fail(f"a stage timed out after {options.stage_timeout:g} seconds", output)
    if outcome is None:
        adapter_child.fail_without_result(status, output)
    metrics, artifacts = outcome["metrics"], {} if options.no_artifacts else outcome["artifacts"]
    feedback = "\n".join(f"{name}: {value}" for name, value in artifacts.items())
    if admitted_failure(metrics):
        adapter_child.fail(admitted_failure(metrics), output + feedback)
    fitness = score(metrics, options.feature)
    supplied = {"complexity": options.program.stat().st_size, "score": fitness}
    metrics = {**{name: supplied[name] for name in options.feature if name in supplied}, **metrics}
    adapter_child.report(fitness, metrics, feedback)


if __name__ == "__main__":
    main(parse_options())

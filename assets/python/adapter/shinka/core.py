"""Stands in for the helpers of ShinkaEvolve that evaluators import."""

from __future__ import annotations

import json
import sys
import time
import traceback
from collections.abc import Callable
from importlib import machinery, util
from pathlib import Path
from statistics import fmean, pstdev
from types import ModuleType
from typing import Any

import adapter_child

Metrics = dict[str, Any]

# The same helpers are also imported from shinka.core.wrap_eval.
__path__: list[str] = []
sys.modules[__name__ + ".wrap_eval"] = sys.modules[__name__]


def load_program(program_path: str) -> ModuleType:
    loader = machinery.SourceFileLoader("program", str(program_path))
    program = sys.modules["program"] = util.module_from_spec(machinery.ModuleSpec("program", loader))
    program.__file__ = loader.path
    loader.exec_module(program)
    return program


def save_json_results(results_dir: str, metrics: Metrics, correct: bool, error: str | None = None, **_: Any) -> None:
    Path(results_dir).mkdir(parents=True, exist_ok=True)
    for name, content in (("metrics", metrics), ("correct", {"correct": correct, "error": error})):
        Path(results_dir, name + ".json").write_text(json.dumps(content, default=adapter_child.plain))


def run_shinka_eval(
    program_path: str,
    results_dir: str,
    experiment_fn_name: str,
    num_runs: int,
    get_experiment_kwargs: Callable[[int], dict[str, Any]] | None = None,
    aggregate_metrics_fn: Callable[[list[Any]], Metrics] | None = None,
    validate_fn: Callable[[Any], tuple[bool, str | None]] | None = None,
    *_: Any,
    **__: Any,
) -> tuple[Metrics, bool, str | None]:
    """Makes every run, one after another. Options for plots, workers and early stopping are ignored."""
    metrics: Metrics = {"combined_score": 0.0}
    results, seconds, errors = [], [], []
    try:
        experiment = getattr(load_program(program_path), experiment_fn_name)
        for run in range(num_runs):
            arguments = get_experiment_kwargs(run) if get_experiment_kwargs else {"seed": run + 1}
            began = time.perf_counter()
            results.append(experiment(**arguments))
            seconds.append(time.perf_counter() - began)
            valid, message = validate_fn(results[-1]) if validate_fn else (True, None)
            if not valid:
                errors.append(f"run {run + 1} is not valid: {message}")
        metrics = dict(aggregate_metrics_fn(results)) if aggregate_metrics_fn else {}
        metrics.pop("extra_data", None)
        metrics.update(execution_time_mean=fmean(seconds), execution_time_std=pstdev(seconds))
        metrics.update(num_valid_runs=num_runs - len(errors), num_invalid_runs=len(errors))
    except Exception as error:  # noqa: BLE001 - whatever the candidate raises is its failure
        errors.append(f"{type(error).__name__}: {error}")
        metrics["text_feedback"] = traceback.format_exc()
    first_error = errors[0] if errors else None
    save_json_results(results_dir, metrics, not errors, first_error)
    return metrics, not errors, first_error

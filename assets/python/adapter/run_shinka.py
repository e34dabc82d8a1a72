"""Scores a program with a ShinkaEvolve evaluator, and prints the result.

Usage: run_shinka.py EVALUATOR PROGRAM [ARGUMENTS FOR THE EVALUATOR]

Its results go to a temporary folder, and of its output only a traceback is shown,
since both may hold the private metrics that agents must not see.
"""

from __future__ import annotations

import json
import sys
import tempfile
from pathlib import Path

import adapter_child


def main(evaluator: str, program: str, *extra: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        where = ["--program_path", str(Path(program).resolve()), "--results_dir", folder]
        status, output = adapter_child.run([evaluator, *where, *extra])
        files = [Path(folder, "correct.json"), Path(folder, "metrics.json")]
        verdict, metrics = (json.loads(file.read_text()) if file.exists() else {} for file in files)
    feedback = metrics.get("text_feedback") or ""
    feedback = "\n".join(map(str, feedback)) if isinstance(feedback, list) else str(feedback)
    if verdict and not verdict.get("correct"):
        adapter_child.fail(str(verdict.get("error") or "the evaluator found the program incorrect"), feedback)
    if status != 0:
        _, heading, trace = output.rpartition("Traceback (")
        adapter_child.fail_without_result(status, heading + trace if heading else "")
    if not verdict:
        adapter_child.fail("the evaluator wrote no correct.json", feedback)
    adapter_child.report(metrics.get("combined_score"), metrics.get("public") or {}, feedback)


if __name__ == "__main__":
    main(*sys.argv[1:])

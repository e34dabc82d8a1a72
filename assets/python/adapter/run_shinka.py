"""Scores a program with a ShinkaEvolve evaluator, and prints the result.

Usage: run_shinka.py EVALUATOR PROGRAM [ARGUMENTS FOR THE EVALUATOR]

Its results go to a temporary folder, and of its output only a traceback is shown,
since both may hold the private metrics that agents must not see.
"""

from __future__ import annotations

import json
import os
import shutil
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any, NoReturn

import adapter_child


def be_the_child(evaluator: Path, program: Path, extra: tuple[str, ...]) -> NoReturn:
    """Believes the results only once the evaluator has ended by itself: a program can write them too, and then exit."""
    child, folder, process = adapter_child.Child(evaluator, program, "__main__"), tempfile.mkdtemp(), os.getpid()
    sys.argv = [str(evaluator), "--program_path", str(program), "--results_dir", folder, *extra]

    def results() -> list[Any]:
        files = [Path(folder, "correct.json"), Path(folder, "metrics.json")]
        found = [json.loads(file.read_bytes()) if file.exists() else {} for file in files]
        shutil.rmtree(folder, ignore_errors=True)
        return found

    def ending(status: object) -> list[Any]:
        verdict, metrics = results()
        if status and (not verdict or verdict.get("correct")):
            raise RuntimeError(f"the evaluator exited with {status}")
        return [verdict, metrics]

    def exit_at_once(status: int) -> NoReturn:
        if os.getpid() == process and sys._getframe(1).f_code.co_filename == child.evaluator.__file__:
            child.answer(lambda: ending(status))
        adapter_child.leave(status)

    def evaluate() -> list[Any]:
        try:
            child.load()
        except SystemExit as error:
            if any(os.path.abspath(frame.filename) == str(program) for frame in traceback.extract_tb(error.__traceback__)):
                raise RuntimeError("the program ended the evaluation") from error
            return ending(error.code)
        return results()

    os._exit = exit_at_once
    child.answer(evaluate)


def main(evaluator: str, program: str, *extra: str) -> None:
    if adapter_child.is_child():
        be_the_child(Path(evaluator), Path(program).resolve(), extra)
    answer, status, output = adapter_child.run()
    if answer is None:
        _, heading, trace = output.rpartition("Traceback (")
        adapter_child.fail_without_result(status, heading + trace if heading else "")
    verdict, metrics = answer
    feedback = metrics.get("text_feedback") or ""
    feedback = "\n".join(map(str, feedback)) if isinstance(feedback, list) else str(feedback)
    if verdict and not verdict.get("correct"):
        adapter_child.fail(str(verdict.get("error") or "the evaluator found the program incorrect"), feedback)
    if not verdict:
        adapter_child.fail("the evaluator wrote no correct.json", feedback)
    adapter_child.report(metrics.get("combined_score"), metrics.get("public") or {}, feedback)


if __name__ == "__main__":
    main(*sys.argv[1:])

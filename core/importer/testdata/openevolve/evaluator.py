import runpy

from openevolve.evaluation_result import EvaluationResult


def evaluate_stage1(path: str) -> object:
    try:
        guess = runpy.run_path(path)["guess"]()
    except ValueError as error:
        return {"combined_score": 0.0, "error": str(error)}
    hint = b"too low" if guess < 3 else b"enough"
    return EvaluationResult(metrics={"combined_score": -abs(guess - 3), "guess": guess}, artifacts={"hint": hint})


def evaluate_stage2(path: str) -> object:
    return {"checked": True}


def evaluate(path: str) -> object:
    raise AssertionError("the stages replace this")

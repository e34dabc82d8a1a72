"""Fits the candidate's constants to the training table, and writes fitted.json."""

import json
import math
from collections.abc import Callable
from pathlib import Path

import formulas
import strategy
from formulas import Values

SWEEPS = 200
NUDGE = 1e-6


def fit(residuals: Callable[[Values], list[float]], constants: Values) -> Values:
    """Takes Gauss-Newton steps in one constant at a time, halving those that do not help."""
    errors = residuals(constants)
    for _ in range(SWEEPS):
        before = math.hypot(*errors)
        for name in list(constants):
            nudged = residuals(constants | {name: constants[name] + NUDGE})
            slopes = [(nudged[i] - error) / NUDGE for i, error in enumerate(errors)]
            step = -sum(slopes[i] * error for i, error in enumerate(errors)) / (math.hypot(*slopes) ** 2 or 1)
            for halvings in range(8):
                trial = constants | {name: constants[name] + step / 2**halvings}
                try:
                    trial_errors = residuals(trial)
                except (ArithmeticError, ValueError):
                    continue
                if math.hypot(*trial_errors) < math.hypot(*errors):
                    constants, errors = trial, trial_errors
                    break
        if math.hypot(*errors) > before * (1 - 1e-7):
            break
    return constants


def main() -> None:
    formula, rows = formulas.parse(strategy.FORMULA), formulas.read_table("data/training.csv")
    constants = fit(lambda trial: formulas.residuals(formula, trial, rows), strategy.CONSTANTS)
    error = formulas.root_mean_square(formulas.residuals(formula, constants, rows))
    print(f"Fitted {constants}, with a training error of {error:.4f}")
    Path("fitted.json").write_text(json.dumps({"formula": strategy.FORMULA, "constants": constants}))


if __name__ == "__main__":
    main()

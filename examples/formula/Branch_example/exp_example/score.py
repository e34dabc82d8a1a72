"""Prints the score of fitted.json on the table named."""

import json
import sys
from pathlib import Path

import formulas

COST_OF_A_SYMBOL = 0.002


def main(table: str) -> None:
    fitted = json.loads(Path("fitted.json").read_text())
    formula = formulas.parse(fitted["formula"])
    error = formulas.root_mean_square(formulas.residuals(formula, fitted["constants"], formulas.read_table(table)))
    symbols = formulas.size(formula)
    metrics = {"error": error, "symbols": symbols, "formula": fitted["formula"]}
    print(json.dumps({"fitness": error + COST_OF_A_SYMBOL * symbols, "metrics": metrics}))


if __name__ == "__main__":
    main(sys.argv[1])

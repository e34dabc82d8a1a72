"""Runs other libraries' optimizers on the unit box, with the objective across a pipe."""

import contextlib
import json
import sys
import warnings
from collections.abc import Callable, Iterable
from typing import Any

import cma
import numpy as np
import optuna
from cma.fitness_models import SurrogatePopulation
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.algorithms.soo.nonconvex.pso import PSO
from pymoo.core.problem import ElementwiseProblem
from pymoo.optimize import minimize

PIPE = sys.stdout


class Stop(Exception):
    """The budget is spent."""


class Objective:
    def __init__(self, axes: list[dict[str, Any]]) -> None:
        self.axes = axes
        self.worst: float | None = None

    def attempt(self, position: Iterable[float]) -> float | None:
        print(json.dumps([float(x) for x in position]), file=PIPE, flush=True)
        answer = json.loads(sys.stdin.readline())
        if answer == "stop":
            raise Stop
        if answer == "failed":
            return None
        self.worst = answer if self.worst is None else max(self.worst, answer)
        return float(answer)

    def __call__(self, position: Iterable[float]) -> float:
        """A failure costs the worst value seen: a huge penalty would ruin a surrogate."""
        value = self.attempt(position)
        if value is not None:
            return value
        return 1e4 if self.worst is None else self.worst


def run_pymoo(objective: Objective, seed: int, algorithm: Any) -> None:
    class Problem(ElementwiseProblem):  # type: ignore[misc]
        def _evaluate(self, x: Any, out: dict[str, float]) -> None:
            out["F"] = objective(x)

    problem = Problem(n_var=len(objective.axes), n_obj=1, xl=0.0, xu=1.0)
    minimize(problem, algorithm, ("n_eval", 10**6), seed=seed)


def run_cma(objective: Objective, seed: int, surrogate: bool) -> None:
    """Starts from the centre, then from anywhere with twice the population."""
    rng = np.random.default_rng(seed)
    start = np.full(len(objective.axes), 0.5)
    options = {
        "bounds": [0, 1],
        "seed": seed,
        "verbose": -9,
        "tolx": 1e-14,
        "CMA_injections_threshold_keep_len": 1,
    }
    while True:
        search = cma.CMAEvolutionStrategy(start, 0.25, options)
        model = SurrogatePopulation(objective)
        while not search.stop():
            population = search.ask()
            search.tell(
                population,
                model(population) if surrogate else [objective(x) for x in population],
            )
            if surrogate:
                search.inject([model.model.xopt])
        start = rng.random(len(start))
        options |= {"popsize": 2 * search.popsize, "seed": int(rng.integers(1, 2**31))}


def run_tpe(objective: Objective, seed: int) -> None:
    def suggest(trial: Any, name: str, axis: dict[str, Any]) -> float:
        levels = axis["Levels"]
        if not levels:
            return float(trial.suggest_float(name, 0, 1))
        if axis["Unordered"]:
            level = trial.suggest_categorical(name, list(range(levels)))
        else:
            level = trial.suggest_int(name, 0, levels - 1)
        return float((level + 0.5) / levels)

    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    while True:
        trial = study.ask()
        value = objective(
            suggest(trial, f"x{i}", axis) for i, axis in enumerate(objective.axes)
        )
        study.tell(trial, value)


def run_random(objective: Objective, seed: int) -> None:
    rng = np.random.default_rng(seed)
    while True:
        objective(rng.random(len(objective.axes)))


PEERS: dict[str, Callable[[Objective, int], None]] = {
    "uniform": run_random,
    "pymoo GA": lambda f, seed: run_pymoo(f, seed, GA(pop_size=20)),
    "pymoo PSO": lambda f, seed: run_pymoo(f, seed, PSO()),
    "CMA-ES": lambda f, seed: run_cma(f, seed, surrogate=False),
    "lq-CMA-ES": lambda f, seed: run_cma(f, seed, surrogate=True),
    "TPE": run_tpe,
}


def main() -> None:
    warnings.simplefilter("ignore")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    while line := sys.stdin.readline():
        request = json.loads(line)
        with contextlib.suppress(Stop), contextlib.redirect_stdout(sys.stderr):
            PEERS[request["peer"]](Objective(request["axes"]), request["seed"])
        print("null", file=PIPE, flush=True)


if __name__ == "__main__":
    main()

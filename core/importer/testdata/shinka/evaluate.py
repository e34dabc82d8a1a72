import argparse

from shinka.core import run_shinka_eval

parser = argparse.ArgumentParser()
parser.add_argument("--program_path", default="initial.py")
parser.add_argument("--results_dir")
parser.add_argument("--note")
options = parser.parse_args()


def aggregate(guesses: list[float]) -> dict[str, object]:
    guess = guesses[-1]
    return {
        "combined_score": -abs(guess - 3),
        "public": {"guess": guess},
        "private": {"secret": guess * 1000001},
        "text_feedback": options.note,
        "extra_data": object(),
    }


metrics, _, _ = run_shinka_eval(
    options.program_path,
    options.results_dir,
    "guess",
    num_runs=2,
    aggregate_metrics_fn=aggregate,
    validate_fn=lambda guess: (not guess < 0, "it must not be negative"),
)
print(metrics)

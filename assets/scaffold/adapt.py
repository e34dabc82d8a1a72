"""Runs a script that knows nothing of Cultivar: adapt.py [--options] [--last-number] COMMAND.

--options      passes each parameter in params.json as --name value
--last-number  takes the last number that the script prints as the score
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

NUMBER = re.compile(
    r"(?<![\w.])[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|(?:nan|inf(?:inity)?)\b)", re.IGNORECASE
)
COLOUR = re.compile(r"\x1b\[[0-9;]*m")
COMMA_IN_NUMBER = re.compile(r"\d,$")


def options() -> str:
    words = []
    for name, value in json.loads(Path("params.json").read_text(encoding="utf-8")).items():
        text = value if isinstance(value, str) else json.dumps(value)
        # Option parsers mistake a separate -1e-05 for an option.
        words += [f"--{name}={text}"] if text.startswith("-") else [f"--{name}", text]
    return " " + shlex.join(words)


def last_number(output: str) -> str:
    numbers = list(NUMBER.finditer(output))
    if not numbers:
        sys.exit("the script printed no number")
    last = numbers[-1]
    if COMMA_IN_NUMBER.search(output[max(0, last.start() - 2) : last.start()]):
        sys.exit("the script's last number has a comma in it; print it with digits and a point only")
    return last.group()


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--options", action="store_true")
    parser.add_argument("--last-number", action="store_true")
    parser.add_argument("command")
    args = parser.parse_args()
    command = args.command + (options() if args.options else "")
    if not args.last_number:
        return subprocess.call(command, shell=True)
    latest = ""
    with subprocess.Popen(command, shell=True, stdout=subprocess.PIPE, text=True, errors="replace") as script:
        for line in script.stdout or ():
            print("|", line, end="", flush=True)
            plain = COLOUR.sub("", line)
            if NUMBER.search(plain):
                latest = plain
    if script.returncode == 0:
        print("\nBest metric:", last_number(latest))
    return script.returncode


if __name__ == "__main__":
    sys.exit(main())

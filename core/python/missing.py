"""Prints those of the requirements in its arguments that this interpreter lacks."""

import operator
import re
import sys
from importlib import metadata
from pathlib import Path

COMPARISONS = {">=": operator.ge, "<=": operator.le, "==": operator.eq, ">": operator.gt, "<": operator.lt}


def installed_version(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:  # conda also installs what is not a Python distribution
        records = (record.stem.rsplit("-", 2) for record in Path(sys.prefix, "conda-meta").glob("*-*-*.json"))
        return next((version for package, version, _ in records if package == name.lower()), "")


def release(version: str) -> "list[int]":
    return ([int(number) for number in re.findall(r"\d+", re.split(r"[^\d.]", version)[0])] + [0] * 4)[:4]


def is_met(requirement: str) -> bool:
    version = installed_version(re.split(r"[^\w.-]", requirement)[0])
    bounds = re.findall(r"([<>]=?|==)\s*([\d.]+)(?![\d.*])", requirement)
    return bool(version) and all(COMPARISONS[sign](release(version), release(bound)) for sign, bound in bounds)


if __name__ == "__main__":
    print(", ".join(requirement for requirement in sys.argv[1:] if not is_met(requirement)))

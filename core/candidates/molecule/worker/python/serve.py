"""The long-lived worker: one JSON request on each line in, one answer on each line out."""

import json
import pickle
import sys
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from rdkit import RDLogger

import huckel
from editor import Fault, Json, parse
from replay import Reference, fingerprint


@cache
def reference(description: str) -> Reference:
    return Reference(**json.loads(description))


@cache
def predictor(model: str) -> Any:
    from predictor import Predictor  # only the bundled evaluator needs its packages

    try:
        return Predictor.load(Path(model))
    except (OSError, EOFError, ImportError, AttributeError, ValueError, pickle.UnpicklingError) as problem:
        raise SystemExit(f'cannot read {model} ({problem}); delete it, and run "cultivar setup" on the project') from None


@lru_cache(maxsize=512)
def sketch(smiles: str) -> Json:
    mol = parse(smiles, "INVALID_SMILES")
    return {"fingerprint": fingerprint(mol), "gap": huckel.gap(mol)}


def answer(request: Json) -> Any:
    if request["do"] == "replay":
        return reference(json.dumps(request["reference"])).replay(request["blocks"], request["draw"])
    if request["do"] == "sketch":
        return sketch(request["smiles"])
    return predictor(request["model"]).report(parse(request["smiles"], "INVALID_SMILES"), request["solvent"])


def main() -> None:
    RDLogger.DisableLog("rdApp.*")
    answers, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        try:
            reply = {"value": answer(json.loads(line))}
        except Fault as fault:
            reply = {"fault": {"code": fault.code, "gene": fault.gene, "message": str(fault)}}
        except (RuntimeError, ValueError) as problem:  # how RDKit gives up on one molecule
            reply = {"fault": {"code": "CHEMISTRY_ERROR", "message": " ".join(str(problem).split())[:300]}}
        print(json.dumps(reply), file=answers, flush=True)


if __name__ == "__main__":
    main()

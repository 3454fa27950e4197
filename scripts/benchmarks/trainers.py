"""XGBoost on the hourly tensor, in one process and distributed over two workers.

usage: python scripts/benchmarks/trainers.py PHYSIONET2012_FOLDER

Set A alone, split 80/20 by patient.
"""

import sys
import tempfile
from pathlib import Path

from mortality import link_set_a

import tercet


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        set_a = link_set_a(data, Path(folder))
        study = {"source": {"kind": "physionet2012", "path": str(set_a)}, "output": f"{folder}/out"}
        for engine in ("local", "spark"):
            models = {"train": ["xgboost"], "xgboost": {"engine": engine, "workers": 2}}
            run = tercet.run({**study, "models": models, "spark": {"master": "local[2]"}}, until="train")
            auroc = next(row for row in run.read("model_metrics").to_pylist() if row["metric"] == "auroc")
            print(f"{engine}: AUROC {auroc['value']:.4f}, train stage {run.stages['train'].seconds:.0f} s", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

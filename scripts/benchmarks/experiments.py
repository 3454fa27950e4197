"""How long the paper's grid takes, against the train stage of the same run, and what it finds.

usage: python scripts/benchmarks/experiments.py [PHYSIONET2012_FOLDER]

On a synthetic asthma study with the example review; or, given the folder, on PhysioNet 2012 set A.
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import tercet
from tercet import resources
from tercet.synthetic.hospital import write_hospital

STAYS = 1000


def synthetic(data: Path) -> dict[str, Any]:
    write_hospital(data, STAYS)
    source, review = {"kind": "mimic3", "path": str(data)}, str(resources.conf("reviews", "asthma.csv"))
    return {"source": source, "synthetic": True, "review": review, "cohort": {"presets": ["asthma"]}}


def set_a(data: Path, challenge: Path) -> dict[str, Any]:
    data.mkdir()
    for file in [*challenge.glob("set-a*"), challenge / "Outcomes-a.txt"]:
        (data / file.name).symlink_to(file.resolve())
    return {"source": {"kind": "physionet2012", "path": str(data)}}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "data")
        study = set_a(data, Path(sys.argv[1])) if len(sys.argv) > 1 else synthetic(data)
        run = tercet.run({**study, "output": f"{folder}/out"}, until="experiments")
        results = run.read("experiment_results").to_pandas()
    print(*run.stages["cohort"].summary, *run.stages["experiments"].summary, sep="\n")
    for figure in ("auroc", "inputs_used"):
        table = results.pivot_table(figure, ["concept_set", "subset", "inputs"], "family", sort=False)
        print(f"\n{figure}{' (synthetic)' if study.get('synthetic') else ''}\n{table.round(3).to_string()}")
    grid, train = (run.stages[stage].seconds for stage in ("experiments", "train"))
    print(f"\nThe grid took {grid:.0f} s, {grid / train:.1f} times the train stage's {train:.0f} s.")


if __name__ == "__main__":
    main()

"""A first study of the patterns method: the template of `tercet init`, and the demo."""

from pathlib import Path

from tercet import resources
from tercet.study.load import STUDY_FILE


def template(kind: str) -> dict[str, str]:
    return {STUDY_FILE: resources.conf("studies", "patterns.yaml").read_text("utf-8")}


def write_demo(folder: Path) -> Path:
    from tercet.synthetic.catheter import write_catheter_lab

    write_catheter_lab(folder / "data")
    (folder / STUDY_FILE).write_bytes(resources.conf("studies", "patterns-demo.yaml").read_bytes())
    return folder / STUDY_FILE

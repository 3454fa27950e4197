"""A small study of a synthetic hospital, and comparing what two runs of it left."""

import json

from support.inline import InlineWorkers
from tercet.pipeline.methods import stages_of
from tercet.pipeline.runner import run_stages
from tercet.study.load import load_study
from tercet.synthetic.hospital import write_hospital


def write_small_study(folder, stays=100, data=None, **settings):
    """Returns the study file. The data is written beside it, unless `data` says where it already is."""
    folder.mkdir(parents=True, exist_ok=True)
    if data is None:
        write_hospital(folder / "data", stays)
    source = {"kind": "mimic3", "path": str(data or "data")}
    settings = {"source": source, "synthetic": True, "spark": {"buckets": 4}, "tensors": {"concepts": 6}, **settings}
    (folder / "study.yaml").write_text(json.dumps(settings))
    return folder / "study.yaml"


def run_inline(file, until="tensors"):
    study = load_study(file)
    return run_stages(study, stages_of(study), InlineWorkers(), until=until)


def content(run, tables=None):
    """Each table as sorted rows of text, in which NaN equals NaN."""
    return {table: sorted(map(repr, run.read(table).to_pylist())) for table in tables or run.tables}


def differing(first, second):
    """The tables in which two results of `content` differ."""
    return sorted(table for table in {*first, *second} if first.get(table) != second.get(table))

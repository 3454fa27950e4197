"""The stage `compare`: the paper's four learners, fitted once, whatever is edited later."""

import numpy as np
import pyarrow as pa

from tercet.patterns.learners import compare_learners
from tercet.patterns.stages.variables import read_variables, rows_of
from tercet.pipeline.context import Context
from tercet.timelines.rows import ROW_KEYS


def run(context: Context) -> None:
    """Their risks for the test patients are kept for `evaluate`. No test outcome is read here."""
    if not context.study.patterns.learners:
        return
    rows, is_training = rows_of(context.run)
    outcome, patients = (rows[name].filter(is_training).to_numpy() for name in ("outcome", "patient_id"))
    found = compare_learners(read_variables(context.run), is_training, outcome, patients, context.study.seed)
    held = {name: rows[name].filter(~is_training) for name in ROW_KEYS} | {"row": np.flatnonzero(~is_training)}
    risks = [
        pa.table({"model": pa.repeat(name, len(risk)), **held, "risk": risk}) for name, risk in found.risks.items()
    ]
    context.write("learner_risks", pa.concat_tables(risks, promote_options="permissive"))
    context.facts.update(sampling=found.sampling, importances=list(found.importances.items()))

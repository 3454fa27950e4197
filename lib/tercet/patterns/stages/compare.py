"""The stage `compare`: the paper's four learners, fitted once, whatever is edited later."""

import pyarrow as pa

from tercet.patterns.learners import compare_learners
from tercet.patterns.stages.variables import cohort_of, read_variables
from tercet.pipeline.context import Context


def run(context: Context) -> None:
    """Their risks for the test patients are kept for `evaluate`. No test outcome is read here."""
    if not context.study.patterns.learners:
        return
    cohort, is_training = cohort_of(context.run)
    outcome = cohort["outcome"].filter(is_training).to_numpy()
    found = compare_learners(read_variables(context.run), is_training, outcome, context.study.seed)
    held = cohort["stay_id"].filter(~is_training)
    risks = [
        pa.table({"model": pa.repeat(name, len(held)), "stay_id": held, "risk": risk})
        for name, risk in found.risks.items()
    ]
    context.write("learner_risks", pa.concat_tables(risks, promote_options="permissive"))
    context.facts.update(sampling=found.sampling, importances=list(found.importances.items()))

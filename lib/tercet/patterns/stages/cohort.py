"""Recording a cohort that was chosen from procedures or from a ready table."""

import pyarrow.compute as pc

from tercet.errors import InputError
from tercet.patterns.selection import Selection, write_selection
from tercet.pipeline.context import Context


def write_study_cohort(context: Context, selection: Selection) -> None:
    if rule := selection.emptied_by:
        raise InputError(f'The cohort is empty: nobody is left after the rule "{rule.demand}". Check {rule.setting}.')
    write_selection(context, selection)
    size, training = len(selection.cohort), pc.sum(pc.equal(selection.cohort["split"], "train")).as_py()
    context.summary(f"Cohort: {size:,} patients; {training:,} train and {size - training:,} test.")

"""The alerts method: incidents, a model that cuts the rules' false alerts, and its explanation."""

from typing import Any

from tercet.alerts.stages.sources import check_sources, label_settings, rule_file
from tercet.pipeline.load import LOAD_STAGES
from tercet.pipeline.stage import Stage, file_digest
from tercet.study.study import Study

_HERE = "tercet.alerts.stages"


def _incident_settings(study: Study) -> dict[str, Any]:
    return {
        "alerts": study.alerts.model_dump(exclude={"training", "never_silence", "drop_one"}),
        "the rule file": file_digest(rule_file(study)),
        "the limits file": file_digest(study.alerts.limits),
        "the labels file": file_digest(label_settings(study).file),
    }


def stages(study: Study) -> list[Stage]:
    return [
        *LOAD_STAGES,
        Stage("incidents", f"{_HERE}.incidents:run", ("load",), _incident_settings, check_sources),
        Stage(
            "train",
            f"{_HERE}.train:run",
            ("incidents",),
            lambda s: {"alerts.training": s.alerts.training, "alerts.never_silence": s.alerts.never_silence},
        ),
        Stage("explain", f"{_HERE}.explain:run", ("train",), lambda s: {"alerts.drop_one": s.alerts.drop_one}),
        Stage("report", f"{_HERE}.report:run", ("explain",), lambda s: {"title": s.title, "synthetic": s.synthetic}),
    ]

"""Where a study's rules, limits and labels come from. All are read, and so checked, before any work starts."""

from typing import Any

from tercet.alerts.labels import Adjudications
from tercet.alerts.patient_limits import PatientLimits
from tercet.alerts.periods import Calendar
from tercet.alerts.rule_file import parse_rules, read_document, rule_location
from tercet.alerts.rules import RuleSet
from tercet.errors import InputError
from tercet.knowledge.concepts import Dictionary
from tercet.location import Location
from tercet.sources.physionet2019 import LABEL
from tercet.study.alerts import LabelSettings
from tercet.study.study import Study


def is_sepsis_data(study: Study) -> bool:
    return study.data.kind == "physionet2019"


def rule_file(study: Study) -> Location | None:
    """None where an alert column stands in for rules."""
    if study.alerts.alert_column:
        return None
    if not study.alerts.rules and not is_sepsis_data(study):
        raise InputError("Set alerts.rules to a rule file, heart_failure or sirs, or set alerts.alert_column.")
    return rule_location(study.alerts.rules or "sirs")


def label_settings(study: Study) -> LabelSettings:
    labels = study.alerts.labels
    if labels.file or labels.column or labels.events:
        return labels
    if is_sepsis_data(study):
        return labels.model_copy(update={"column": LABEL})
    raise InputError("The study does not say which incidents were true. Set alerts.labels: file, column or events.")


def read_rules(study: Study, file: Location, dictionary: Dictionary) -> tuple[RuleSet, Any]:
    """The rules, and the file's content."""
    document = read_document(file)
    return parse_rules(document, dictionary, study.alerts.period_seconds, file), document


def read_limits(study: Study, rules: RuleSet, dictionary: Dictionary) -> PatientLimits:
    if not study.alerts.limits:
        return PatientLimits.none()
    order = getattr(study.data, "date_order", None)
    return PatientLimits.read(Location.of(study.alerts.limits), rules, dictionary, order, study.zone)


def read_adjudications(study: Study) -> Adjudications | None:
    if not (file := label_settings(study).file):
        return None
    order = getattr(study.data, "date_order", None)
    return Adjudications.read(Location.of(file), Calendar.of(study.alerts, study.zone), order)


def check_sources(study: Study) -> list[str]:
    if is_sepsis_data(study) and label_settings(study).column == LABEL and study.alerts.period_seconds != 3600:
        raise InputError(f"physionet2019 has one {LABEL} for each hour. Set alerts.period: hour.")
    read_adjudications(study)
    if (file := rule_file(study)) is None:
        if study.alerts.limits:
            raise InputError(
                "alerts.limits changes the thresholds of rules, and the study has an alert_column instead."
            )
        return []
    dictionary = Dictionary.load(study.concepts)
    rules, _ = read_rules(study, file, dictionary)
    read_limits(study, rules, dictionary)
    return [f"The rules '{rules.name}' are illustrative. Put your own in the rule file."] if rules.illustrative else []

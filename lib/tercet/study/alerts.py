"""Settings of the alerts method: periods, rules, labels, inputs and training."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, ValidationInfo, model_validator

from tercet.days import DAY, MINUTE
from tercet.study.durations import seconds_of
from tercet.study.section import SettingsGroup, StudyPath

BUILT_IN_RULES = ("heart_failure", "sirs")


def positive_seconds(duration: str) -> int:
    if not (seconds := seconds_of(duration)):
        raise ValueError(f"'{duration}' must be longer than 0.")
    return seconds


def _checked(duration: str) -> str:
    positive_seconds(duration)
    return duration.strip()


def _rule_file(name: str, info: ValidationInfo) -> str:
    return name if name in BUILT_IN_RULES else TypeAdapter(StudyPath).validate_python(name, context=info.context)


def _clock(given: object) -> object:
    # YAML reads an unquoted 12:00 as the base-60 number 720.
    if isinstance(given, int) and given >= 60:
        given = f"{given // 60}:{given % 60:02}"
    if given is not None and not re.fullmatch(r"([01]?[0-9]|2[0-3]):[0-5][0-9]", str(given)):
        raise ValueError(f"'{given}' is not a time of day. Write it like '12:00'.")
    return given


PositiveDuration = Annotated[str, AfterValidator(_checked)]


class LabelSettings(SettingsGroup):
    """Where the label of each incident comes from: one of `file`, `column` and `events`."""

    file: StudyPath | None = Field(
        None, description="An adjudication table: patient_id or stay_id, then date, time or period, and label."
    )
    unlisted: Literal["unknown", "negative"] = Field(
        "unknown", description="What an incident is when the file or column has no label for it."
    )
    column: str | None = Field(None, description="A measurement that holds 1 or 0. It is never an input.")
    events: list[str] = Field(
        [], description="Events that make the incidents before them true; `death` and `outcome` are the stay's own."
    )
    horizon: PositiveDuration = Field("24 hours", description="How soon after an incident such an event must come.")

    @property
    def is_set(self) -> bool:
        return bool(self.file or self.column or self.events)

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(map(bool, (self.file, self.column, self.events))) > 1:
            raise ValueError("give only one of file, column and events.")
        return self


class InputSettings(SettingsGroup):
    """What the model sees of an incident."""

    vitals: list[str] | None = Field(
        None, description="What is measured every period. By default, the variables of the rules."
    )
    earlier_periods: int = Field(2, ge=0, le=24, description="How many periods before the incident's are inputs.")
    windows: list[PositiveDuration] = Field(
        [], max_length=6, description="Longer spans to summarise, such as '2 weeks'."
    )
    record: list[str] | None = Field(
        None, description="Measurements whose latest value is an input. By default, the most common other ones."
    )
    doses: list[str] | None = Field(
        None, description="Measurements for which no value means 0. By default, those whose name ends in 'dose'."
    )
    events_within: PositiveDuration = Field("90 days", description="How long a drug or other event counts as current.")
    test_timing: bool = Field(True, description="Add the time since each thing was last measured.")
    habits: bool = Field(
        False, description="Add the ward and, with test_timing, counts of readings. They do not hold at other sites."
    )
    time_in_stay: bool = Field(True, description="Add the time since the stay began.")
    leave_out: list[str] = Field([], description="Measurements, events and covariates that must not be inputs.")
    min_patients: int = Field(5, ge=1, description="Training patients who must have a variable for it to be an input.")
    most_variables: int = Field(
        40, ge=0, le=500, description="The most measurements, events and diagnoses (each) taken from the record."
    )


class SearchSpace(SettingsGroup):
    """The values from which the randomised search draws."""

    depth: list[Annotated[int, Field(ge=1, le=16)]] = Field([3, 4, 6], min_length=1, description="Tree depths.")
    learning_rate: list[Annotated[float, Field(gt=0, le=1)]] = Field(
        [0.05, 0.1], min_length=1, description="Learning rates."
    )
    column_sample: list[Annotated[float, Field(gt=0, le=1)]] = Field(
        [0.3, 0.5, 0.8], min_length=1, description="Shares of the inputs that a tree sees."
    )
    class_weight: list[Annotated[float, Field(gt=0)]] = Field(
        [1.0, 2.0], min_length=1, description="Weights of a true incident against another."
    )
    rounds: list[Annotated[int, Field(ge=1, le=10_000)]] = Field(
        [150, 300], min_length=1, description="The most boosting rounds."
    )


class TrainingSettings(SettingsGroup):
    """How the model is searched for and fitted."""

    positives_per_negative: float = Field(
        0.75, gt=0, description="Negative training incidents are subsampled until this ratio is reached."
    )
    hide_tests: float = Field(
        0.3, ge=0, lt=1, description="The share of training incidents in which each test of the record is hidden."
    )
    folds: int = Field(5, ge=2, le=20, description="Cross-validation folds, by patient.")
    trials: int = Field(6, ge=1, le=1_000, description="How many settings the randomised search tries.")
    search: SearchSpace = Field(SearchSpace.model_validate({}), description="The values that it draws from.")
    patience: int = Field(30, ge=1, description="Stop after this many rounds with no better validation AUC.")
    min_child_weight: float = Field(1, ge=0, description="XGBoost's least weight in a leaf.")
    l2: float = Field(1, ge=0, description="XGBoost's penalty on leaf values.")
    max_bin: int = Field(64, ge=2, le=1_024, description="XGBoost's number of bins for each input.")
    distributed: bool | None = Field(
        None,
        description="Train on Spark's task slots. By default, only when the sample is too large for the driver.",
    )


class AlertSettings(SettingsGroup):
    """A rule engine, and a model that cuts its false alerts."""

    period: PositiveDuration = Field(
        "day", description="An incident's length: `day` (by the calendar), `hour`, `4 hours`."
    )
    readings_until: Annotated[str | None, BeforeValidator(_clock)] = Field(
        None, description="With daily periods: vitals after this time of day, such as '12:00', are left out."
    )
    rules: Annotated[str, AfterValidator(_rule_file)] | None = Field(
        None, description="A rule file, or `heart_failure` or `sirs`. By default `sirs` for physionet2019."
    )
    limits: StudyPath | None = Field(
        None, description="A table of patients' own limits: patient_id, limit, value, and optionally unit and from."
    )
    alert_column: str | None = Field(None, description="A measurement that holds existing alerts, in place of rules.")
    alert_column_holds: Literal["flags", "levels"] = Field("flags", description="1 or 0, or levels from 1 to 8.")
    never_silence: int | None = Field(
        8, ge=4, le=8, description="Rule alerts from this level up always stand. With null the model decides all."
    )
    labels: LabelSettings = Field(LabelSettings.model_validate({}), description="Which incidents were true.")
    inputs: InputSettings = Field(InputSettings.model_validate({}), description="What the model sees.")
    training: TrainingSettings = Field(TrainingSettings.model_validate({}), description="How it is fitted.")
    drop_one: int = Field(25, ge=0, description="The most record variables that the report drops in turn.")

    @property
    def period_seconds(self) -> int:
        return seconds_of(self.period)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.period_seconds > DAY:
            raise ValueError("period can be a day at most.")
        if self.period_seconds % MINUTE:
            raise ValueError("period must be a whole number of minutes.")
        if self.readings_until and self.period_seconds != DAY:
            raise ValueError("readings_until needs `period: day`.")
        if self.rules and self.alert_column:
            raise ValueError("give rules or alert_column, not both.")
        for window in self.inputs.windows:
            if seconds_of(window) % self.period_seconds or seconds_of(window) == self.period_seconds:
                raise ValueError(f"inputs.windows: '{window}' must be two or more whole periods ({self.period}).")
        return self

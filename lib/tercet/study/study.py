"""The study file as a whole."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from tercet.days import HOUR
from tercet.errors import InputError
from tercet.study.alerts import AlertSettings
from tercet.study.cohort import CohortSettings, SplitSettings
from tercet.study.durations import seconds_of
from tercet.study.models import ExperimentSettings, ModelSettings
from tercet.study.patterns import PatternSettings
from tercet.study.section import SettingsGroup, StudyOutput, StudyPath
from tercet.study.source import SourceSettings
from tercet.study.spark import SparkSettings
from tercet.study.task import DEATH_IN_HOSPITAL, STAY_OUTCOME, AtSettings, Derived, Expression, Name, TaskSettings
from tercet.study.triplets import BinSettings, TensorSettings, TripletSettings
from tercet.tabular.frames import Frame

FORMAT_VERSION = 1
Method = Literal["triplets", "patterns", "alerts"]
_MAY_BE_EMPTY = BeforeValidator(lambda given: {} if given is None else given)
Overrides = Annotated[dict[str, Any], _MAY_BE_EMPTY]


def _section(description: str) -> Any:
    # Validated, so that the default paths inside it are resolved from the study's folder too.
    return Field(default={}, validate_default=True, description=description)


class Study(SettingsGroup):
    """Everything that decides a study's result."""

    format_version: Literal[1] = Field(1, description="The version of this file's format.")
    title: str | None = Field(None, description="The heading of the report.")
    synthetic: bool = Field(False, description="Marks the report's figures as coming from invented data.")
    method: Method = Field("triplets", description="Which of the three methods to run.")
    source: SourceSettings | None = Field(
        None, description="Where the data is, and its format. Only a study with `patterns.table` does without."
    )
    output: StudyOutput = Field(
        "out",
        validate_default=True,
        description="The folder or URI for tables and reports; or `{catalog: DATABASE}`, to list them there too.",
    )
    seed: int = Field(0, ge=0, lt=2**31, description="Decides the split, the folds and every other random choice.")
    concepts: Overrides = Field({}, description="New concepts, and changes to those of the built-in dictionary.")
    events: Overrides = Field({}, description="Changes to how drug and procedure names are normalised.")
    max_lost: float = Field(
        0.5, ge=0, le=1, description="The run stops where more than this share of a required table is lost."
    )
    accept_inputs: tuple[str, ...] = Field(
        (), description="Inputs that may give the outcome away by themselves. Any other that does stops training."
    )
    review: StudyPath = Field("review.csv", validate_default=True, description="The clinician's decisions on triplets.")
    derived: Annotated[dict[Name, Derived], _MAY_BE_EMPTY] = Field(
        {}, description="Values worked out from others, by name. Each can be used wherever a concept can."
    )
    task: TaskSettings | None = Field(
        None, description="When to predict, for whom, and what. With none: the stay's outcome, once, at the cutoff."
    )
    features: Annotated[dict[Name, Expression], _MAY_BE_EMPTY] = Field(
        {}, description="The columns of the table `features`, by name. With none, it holds the default model's inputs."
    )
    cohort: CohortSettings = _section("Which stays are studied.")
    split: SplitSettings = _section("Which patients are held out for testing.")
    bins: BinSettings = _section("How values are binned for triplets.")
    triplets: TripletSettings = _section("How triplets are counted and kept.")
    tensors: TensorSettings = _section("What the tensors and the Arrow dataset hold.")
    models: ModelSettings = _section("The models of the triplets method.")
    experiments: ExperimentSettings = _section("The grid of `tercet experiments`.")
    patterns: PatternSettings = _section("The patterns method.")
    alerts: AlertSettings = _section("The alerts method.")
    spark: SparkSettings = _section("Where and how Spark runs. Only `buckets` changes what is stored.")

    @model_validator(mode="before")
    @classmethod
    def _whole_records_for_labels(cls, given: Any) -> Any:
        """MEDS labels are about patients, who need never have been admitted."""
        match given:
            case {"source": {"kind": "meds"} as source, "task": {"table": table}} if table:
                if not any(map(source.get, ("stays", "stay_codes", "labels"))):
                    return {**given, "source": {**source, "stays": "record"}}
        return given

    @model_validator(mode="before")
    @classmethod
    def _period_from_task(cls, given: Any) -> Any:
        match given:
            case {"task": {"at": {"period": period}}} if period and isinstance(given.get("alerts") or {}, dict):
                return {**given, "alerts": {"period": period, **(given.get("alerts") or {})}}
        return given

    @model_validator(mode="after")
    def _periods_are_the_alerts(self) -> Self:
        if self.at.period and self.method != "alerts":
            raise ValueError("`task.at.period` is for `method: alerts`. For a grid of times, write `every`.")
        if self.at.period and seconds_of(self.at.period) != self.alerts.period_seconds:
            raise ValueError("`task.at.period` and `alerts.period` differ. Keep one.")
        return self

    @model_validator(mode="after")
    def _has_data(self) -> Self:
        if self.source is None and not (self.method == "patterns" and self.patterns.table):
            raise ValueError("`source` is missing. `tercet init` writes one.")
        return self

    @property
    def data(self) -> SourceSettings:
        """The source, for a step that cannot do without one."""
        if self.source is None:
            raise InputError("This step reads a hospital source, and the study has no `source`.")
        return self.source

    @property
    def frames(self) -> list[Frame]:
        """The DataFrames that stand in place of tables."""
        tables = [*getattr(self.source, "tables", ()), *([self.task] if self.task else [])]
        given = [*(own.table for own in tables), self.patterns.table and self.patterns.table.file]
        return [table for table in given if isinstance(table, Frame)]

    @property
    def zone(self) -> str | None:
        return self.source.timezone if self.source else None

    @property
    def at(self) -> AtSettings:
        """When to predict. It has no part where the task has a table."""
        if self.task and self.task.at:
            return self.task.at
        if self.method == "alerts" and not (self.task and self.task.table):
            return AtSettings.model_validate({"period": self.alerts.period})
        return AtSettings.model_validate({"after": f"{self.cohort.cutoff_hours}h"})

    @property
    def has_alert_labels(self) -> bool:
        """Whether `alerts.labels` says which rows are true, as it does for periods unless the task has an outcome."""
        return bool(self.at.period) and not (self.task and self.task.outcome)

    @property
    def needs_stay_outcome(self) -> bool:
        """Whether the source must give each stay an outcome."""
        if self.task is None:
            return self.method == "triplets"
        if self.has_alert_labels:
            return False
        if self.task.outcome:
            return any(name in self.task.outcome.when for name in (STAY_OUTCOME, DEATH_IN_HOSPITAL))
        return not self.task.table

    @property
    def input_hours(self) -> int:
        """How many hours before a row its tensor and the default model's summaries cover."""
        at = self.task.at if self.task else None
        if at and at.after and not at.event and "cutoff_hours" not in self.cohort.model_fields_set:
            return seconds_of(at.after) // HOUR or self.cohort.cutoff_hours
        return self.cohort.cutoff_hours

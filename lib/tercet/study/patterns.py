"""The `patterns` section: where the rows come from, and how a checklist is searched for."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from tercet.study.section import OR_FRAME, SettingsGroup, StudyPath, framed
from tercet.study.task import AtSettings

MOST_CONDITIONS = 50
"""Up to here, a matching ratio in whole percent names one count of conditions."""
_BANDS = 5
"""The most thresholds on one variable, as NEWS has on the pulse."""


class ReadyTable(SettingsGroup):
    """A table with one row per patient, in which every other column is a variable."""

    file: Annotated[StudyPath, OR_FRAME, BeforeValidator(lambda given: framed(given, "table"))] = Field(
        description="A CSV, TSV, Excel or Parquet file. In Python, also a DataFrame."
    )
    id: str | None = Field(
        None,
        description="The column that identifies the patient. By default one named like `patient_id` or `MRN`; "
        "with none, the rows are numbered.",
    )
    outcome: str = Field("outcome", description="The column with the outcome: 1 or 0, or yes or no.")
    date: str | None = Field(None, description="The column to order patients by, for a split by date.")
    split: str | None = Field(
        None, description="The column that says train or test. By default `split`, if there is one."
    )
    ignore: tuple[str, ...] = Field((), description="Columns that are no variables, such as anything known only later.")
    categorical: tuple[str, ...] = Field((), description="Columns to read as categories even where they hold numbers.")
    sheet: str | None = Field(None, description="The sheet of a workbook.")
    encoding: Literal["utf-8", "utf-16", "cp1252", "latin-1", "gb18030"] = Field("utf-8", description="Of a text file.")
    decimal: Literal[".", ","] | None = Field(None, description="The decimal mark, needed where numbers hold commas.")
    date_order: Literal["dmy", "mdy", "ymd"] | None = Field(None, description="How to read a date such as 03/04/2020.")


class Variable(SettingsGroup):
    """One fact about a patient as it stood at the procedure. Give one of the first four settings."""

    concept: str | None = Field(default=None, description="The latest known reading of this concept.")
    covariate: str | None = Field(default=None, description="age, sex, race, site, ward or a covariate of the stay.")
    events: tuple[str, ...] = Field(default=(), description="Yes where one of these events came before the procedure.")
    diagnoses: tuple[str, ...] = Field(
        default=(),
        description="Yes where an earlier admission has a code that starts so, such as icd9:250 or icd10:E11.",
    )
    hours: float | None = Field(
        default=None, gt=0, description="For a concept or events: look back no further than this."
    )

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if sum(map(bool, (self.concept, self.covariate, self.events, self.diagnoses))) != 1:
            raise ValueError("give exactly one of concept, covariate, events and diagnoses")
        for code in self.diagnoses:
            if not re.fullmatch(r"(icd9|icd10|snomed|text):\S.*", code):
                raise ValueError(f"'{code}' needs icd9:, icd10:, snomed: or text: before it, with no space")
        return self


class Procedure(SettingsGroup):
    """One row for each patient's first index procedure."""

    events: tuple[str, ...] = Field(min_length=1, description="Names of the events that count as the procedure.")
    outcome: Literal["aki", "stay"] = Field(
        "aki", description="Kidney injury by the paper's rule, which is not KDIGO; or the outcome of the stay."
    )
    days: float = Field(7, gt=0, le=365, description="Creatinine counts for this long after the procedure.")
    baseline_days: float | None = Field(
        365, gt=0, description="The oldest creatinine that serves as a baseline; null for any."
    )
    excluded_covariates: tuple[str, ...] = Field(
        (), description="Yes/no covariates that exclude a patient, for a source that has no diagnosis codes."
    )
    variables: dict[str, Variable] = Field(
        {}, description="The variables by name. By default: age, sex, each covariate and each concept's latest reading."
    )

    @property
    def at(self) -> AtSettings:
        return AtSettings.model_validate({"event": self.events, "outside_stays": True})


class Search(SettingsGroup):
    """How pre-mode finds a pattern."""

    objective: Literal["gmean", "ranking"] = Field(
        default="ranking",
        description="`ranking` orders risk over all counts and holds up better; `gmean` is the paper's.",
    )
    cuts: int = Field(
        default=16, ge=1, le=100, description="Rounded thresholds tried for each number; 1 is the paper's cut."
    )
    significance: float | None = Field(
        default=None,
        gt=0,
        le=1,
        description="Use only conditions that a chi-square test links to the outcome at this level.",
    )
    max_conditions: int = Field(default=10, ge=1, le=MOST_CONDITIONS, description="The most conditions in the pattern.")
    max_variables: int | None = Field(
        default=None,
        ge=1,
        le=MOST_CONDITIONS,
        description="The most variables. Each then has up to 5 conditions, and the checklist is a table of points.",
    )
    per_variable: int | None = Field(
        default=None, ge=1, description="The most conditions on one variable. Several make it count by degrees."
    )
    beam: int | None = Field(
        default=None,
        ge=1,
        le=1000,
        description="How many partial patterns the search keeps. By default, more on small data.",
    )
    pin: tuple[str, ...] = Field(default=(), description="Conditions that the pattern must hold, such as 'age > 70'.")
    forbid: tuple[str, ...] = Field(
        default=(), description="Variables ('race'), directions ('age <=') or conditions that it must not hold."
    )

    @model_validator(mode="before")
    @classmethod
    def _room_for_bands(cls, given: Any) -> Any:
        """With `max_variables`, the limits on conditions follow from it unless they are given."""
        if not (isinstance(given, dict) and isinstance(variables := given.get("max_variables"), int)):
            return given
        bands = given.get("per_variable") or _BANDS
        most = min(max(bands * variables, 1), MOST_CONDITIONS) if isinstance(bands, int) else MOST_CONDITIONS
        return {"max_conditions": most, **given, "per_variable": bands}


class PatternSettings(SettingsGroup):
    """With neither `table` nor `procedure`, the rows are those of the study's task."""

    table: ReadyTable | None = Field(None, description="Take the rows from a ready table, in place of `source`.")
    procedure: Procedure | None = Field(None, description="Make the rows from `source`, at an index procedure.")
    target: str | None = Field(None, description="What pages call the outcome.")
    summaries: bool = Field(True, description="Offer the default variables too, and not only the study's `features`.")
    max_concepts: int = Field(
        300, ge=1, description="Default variables come from this many concepts, those that most training patients have."
    )
    search: Search = Field(Search(), description="How pre-mode finds a pattern.")
    file: StudyPath = Field(
        "pattern.yaml", validate_default=True, description="The edited pattern. The first edit creates it."
    )
    scores: tuple[str, ...] | None = Field(
        None, description="Published scores to compare with. By default all four, where the outcome is kidney injury."
    )
    score_inputs: dict[str, str] = Field({}, description="For a score's input, the variable that holds it.")
    learners: bool = Field(True, description="Compare with logistic regression, a tree, a forest and Easy Ensemble.")
    evaluate: bool = Field(
        False, description="Show test figures after every run. Leave it off while anyone still edits the pattern."
    )

    @model_validator(mode="after")
    def _one_kind_of_rows(self) -> Self:
        if self.table and self.procedure:
            raise ValueError("give either table or procedure, not both")
        return self

"""Settings of the MIMIC-IV, eICU, OMOP, MEDS and CLIF sources."""

from typing import Literal, Self

from pydantic import Field, model_validator

from tercet.location import Location
from tercet.study.section import StudyPath
from tercet.study.source_base import DatabaseSource


class Mimic4Source(DatabaseSource):
    """MIMIC-IV 2.2 or 3.1: the folder that holds `hosp` and `icu`."""

    kind: Literal["mimic4"] = Field(description="The format.")


class EicuSource(DatabaseSource):
    """The eICU Collaborative Research Database."""

    kind: Literal["eicu"] = Field(description="The format.")


class OmopSource(DatabaseSource):
    """OMOP CDM 5.3 or 5.4, with a file or folder for each table."""

    kind: Literal["omop"] = Field(description="The format.")
    stays: Literal["hospital", "icu"] = Field(
        "hospital", description="Whether a stay is a whole visit, or its time in intensive care by `visit_detail`."
    )
    visit_concepts: tuple[int, ...] | None = Field(
        None,
        description="The concepts of the visits that are admissions. By default the inpatient ones, and those under "
        "which OHDSI's MIMIC converter files admissions.",
    )
    icu_concepts: tuple[int, ...] = Field(
        (32037, 581379, 4148981, 40481392, 4305366, 4149943, 763903),
        description="With `stays: icu`, the concepts of the visit details that are intensive care: by default "
        "general, medical, surgical, cardiac and trauma units.",
    )


class ClifSource(DatabaseSource):
    """CLIF 2.1 or 3.0: the folder that holds the `clif_*` tables."""

    kind: Literal["clif"] = Field(description="The format.")
    stays: Literal["icu", "hospital"] = Field("icu", description="Whether a stay is an ICU stay or a whole admission.")
    shifted_dates: bool = Field(False, description="Dates were shifted for each patient, so they do not compare.")


class MedsSource(DatabaseSource):
    """MEDS 0.3 or 0.4: the folder that holds `data` and `metadata`."""

    kind: Literal["meds"] = Field(description="The format.")
    labels: StudyPath | None = Field(None, description="A MEDS label file or folder, which gives the outcomes.")
    window_hours: int = Field(
        48, ge=1, le=24 * 366, description="With `labels`, a stay is this many hours up to each prediction time."
    )
    stays: Literal["icu", "hospital", "record"] | None = Field(
        None,
        description="Without `labels`, whether a stay is an ICU stay, a hospital admission, or a patient's whole "
        "record. By default ICU stays where the data has them, and otherwise admissions.",
    )
    stay_codes: tuple[str, str] | None = Field(
        None,
        description="In place of `stays`, the first parts of the codes that begin and end a stay.",
    )

    @model_validator(mode="after")
    def _one_way_to_stays(self) -> Self:
        if self.stays and (other := "labels" if self.labels else "stay_codes" if self.stay_codes else None):
            raise ValueError(f"`stays` and `{other}` each say what a stay is. Keep one.")
        return self

    def with_data(self, path: str | Location) -> Self:
        """New data needs prediction times too: its label file has the same name, and needs no labels in it."""
        moved = super().with_data(path)
        if self.labels is None or moved.path == str(Location.of(self.path)):
            return moved
        return moved.model_copy(update={"labels": str(Location.of(path) / Location.of(self.labels).name)})

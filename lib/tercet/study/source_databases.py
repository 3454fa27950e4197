"""Settings of the MIMIC-IV, eICU, OMOP and MEDS sources."""

from typing import Literal, Self

from pydantic import Field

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
    visit_concepts: tuple[int, ...] = Field(
        (9201, 262, 32037), description="The visit concepts that are stays: by default inpatient and intensive care."
    )


class MedsSource(DatabaseSource):
    """MEDS 0.3 or 0.4: the folder that holds `data` and `metadata`."""

    kind: Literal["meds"] = Field(description="The format.")
    labels: StudyPath | None = Field(None, description="A MEDS label file or folder, which gives the outcomes.")
    window_hours: int = Field(
        48, ge=1, le=24 * 366, description="With `labels`, a stay is this many hours up to each prediction time."
    )
    stay_codes: tuple[str, str] | None = Field(
        None,
        description="Without `labels`, the codes that begin and end a stay. By default ICU_ADMISSION and "
        "ICU_DISCHARGE, or else HOSPITAL_ADMISSION and HOSPITAL_DISCHARGE.",
    )

    def with_data(self, path: str | Location) -> Self:
        """New data needs prediction times too: its label file has the same name, and needs no labels in it."""
        moved = super().with_data(path)
        if self.labels is None or moved.path == str(Location.of(self.path)):
            return moved
        return moved.model_copy(update={"labels": str(Location.of(path) / Location.of(self.labels).name)})

"""Settings of the MIMIC-IV, eICU, OMOP and MEDS sources."""

from typing import Literal, Self

from pydantic import Field

from tercet.location import Location
from tercet.study.section import StudyPath
from tercet.study.source_base import FolderSource


class Mimic4Source(FolderSource):
    """MIMIC-IV 2.2 or 3.x: the folder that holds `hosp` and `icu`."""

    kind: Literal["mimic4"] = Field(description="The format.")


class EicuSource(FolderSource):
    """The eICU Collaborative Research Database."""

    kind: Literal["eicu"] = Field(description="The format.")


class OmopSource(FolderSource):
    """OMOP CDM 5.3 or 5.4, with a file or folder for each table."""

    kind: Literal["omop"] = Field(description="The format.")
    visit_concepts: tuple[int, ...] = Field(
        (9201, 262, 32037), description="The visit concepts that are stays: by default inpatient and intensive care."
    )


class MedsSource(FolderSource):
    """MEDS 0.3 or 0.4: the folder that holds `data` and `metadata`."""

    kind: Literal["meds"] = Field(description="The format.")
    labels: StudyPath | None = Field(None, description="A MEDS label file or folder, which gives the outcomes.")

    def with_data(self, path: str | Location) -> Self:
        return super().with_data(path).model_copy(update={"labels": None})

"""The `source` section of a study file: one class of settings for each kind."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, WrapValidator, field_validator, model_validator

from tercet.location import Location
from tercet.study.section import nearest
from tercet.study.source_base import DatabaseSource, FolderSource, Source
from tercet.study.source_databases import ClifSource, EicuSource, MedsSource, Mimic4Source, OmopSource
from tercet.study.source_tables import TablesSource


class Mimic3Source(DatabaseSource):
    """MIMIC-III, plain or gzipped."""

    kind: Literal["mimic3"] = Field(description="The format.")


class Physionet2012Source(FolderSource):
    """The PhysioNet 2012 challenge: `set-*` folders or archives, and `Outcomes-*.txt`."""

    kind: Literal["physionet2012"] = Field(description="The format.")
    train_sets: tuple[str, ...] = Field((), description="The sets to train on, such as [a]. By default all are pooled.")
    test_sets: tuple[str, ...] = Field((), description="The sets to test on, such as [b].")
    unlabelled_sets: bool = Field(False, description="Also read the sets that have no outcomes file.")

    @field_validator("train_sets", "test_sets", mode="before")
    @classmethod
    def _letters(cls, given: Any) -> Any:
        given = [given] if isinstance(given, str) else given
        if not isinstance(given, list | tuple):
            return given
        return [str(name).lower().removeprefix("set-") for name in given]

    @model_validator(mode="after")
    def _apart(self) -> Self:
        if both := set(self.train_sets) & set(self.test_sets):
            raise ValueError(f"set '{min(both)}' is in both train_sets and test_sets. Keep it in one.")
        return self

    def with_data(self, path: str | Location) -> Self:
        return super().with_data(path).model_copy(update={"train_sets": (), "test_sets": (), "unlabelled_sets": True})


class Physionet2019Source(FolderSource):
    """The PhysioNet 2019 challenge: `.psv` files, or their archives."""

    kind: Literal["physionet2019"] = Field(description="The format.")


KINDS: dict[str, type[Source]] = {
    "mimic3": Mimic3Source,
    "mimic4": Mimic4Source,
    "eicu": EicuSource,
    "meds": MedsSource,
    "omop": OmopSource,
    "clif": ClifSource,
    "physionet2012": Physionet2012Source,
    "physionet2019": Physionet2019Source,
    "tables": TablesSource,
}


def _of_its_kind(given: Any, _union: Any, info: ValidationInfo) -> Source:
    """Validate against one class only, so that a fault gives one message and not one for each kind."""
    if isinstance(given, Source):
        return given
    if not isinstance(given, dict) or "kind" not in given:
        raise ValueError(f"needs a `kind`, one of: {', '.join(KINDS)}.")
    kind = str(given["kind"])
    if kind not in KINDS:
        raise ValueError(f"unknown kind '{kind}'. {nearest(kind, KINDS)}")
    return KINDS[kind].model_validate(given, context=info.context)


SourceSettings = Annotated[
    Mimic3Source
    | Mimic4Source
    | EicuSource
    | MedsSource
    | OmopSource
    | ClifSource
    | Physionet2012Source
    | Physionet2019Source
    | TablesSource,
    Field(discriminator="kind"),
    WrapValidator(_of_its_kind),
]

"""One entry of the concept dictionary."""

from itertools import pairwise
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from tercet.knowledge.units import Conversion, normal_unit

SYSTEMS = ("mimic3", "mimic4", "eicu", "loinc", "omop", "meds", "physionet2012", "physionet2019")
Specimen = Literal["arterial", "venous", "other", "unknown"]
Range = tuple[float, float]


class Item(BaseModel):
    """What is known about one of a source's ids."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    label: str | None = Field(
        default=None, description="What the source calls it, to notice an id that has changed meaning."
    )
    unit: str | None = Field(default=None, description="Its unit where a row states none, if not the concept's own.")

    @model_validator(mode="before")
    @classmethod
    def _label_alone(cls, given: Any) -> Any:
        return {"label": given} if given is None or isinstance(given, str) else given


class Concept(BaseModel):
    """One analyte in one specimen, or one bedside observation."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    label: str = Field(default="", description="The name shown to people.")
    specimen: str | None = Field(default=None, description="What is sampled; none for a bedside observation.")
    unit: str = Field(default="", description="The unit that values are converted to, and that the ranges are in.")
    units: dict[str, Conversion] = Field(
        default={}, description="Other units, each with its factor, or factor and offset."
    )
    by_magnitude: dict[str, Range] = Field(
        default={}, description="A value in this range is in this unit, whatever is stated."
    )
    plausible: Range | None = Field(default=None, description="Values outside are rejected.")
    normal: Range | None = Field(default=None, description="The adult normal range, which gives three bins.")
    edges: list[float] | None = Field(default=None, description="Bin edges, in place of the normal range.")
    aliases: list[str] = Field(default=[], description="Other names; case, spaces and punctuation do not matter.")
    items: dict[str, dict[str, Item]] = Field(
        default={}, description="Ids by source; `mimic` stands for both releases."
    )
    words: dict[str, float | None] = Field(
        default={}, description="Text results and their numbers; null is not testable."
    )
    by_specimen: dict[Specimen, str] = Field(
        default={}, description="The concept to use where a gas states this specimen."
    )

    @field_validator("items", mode="before")
    @classmethod
    def _by_system(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        systems: dict[str, dict[str, Any]] = {}
        for key, ids in given.items():
            if key not in ("mimic", *SYSTEMS):
                raise ValueError(f"unknown source '{key}'. Choose from: mimic, {', '.join(SYSTEMS)}.")
            described = ids if isinstance(ids, dict) else dict.fromkeys(map(str, ids if type(ids) is list else [ids]))
            for system in ("mimic3", "mimic4") if key == "mimic" else (key,):
                systems.setdefault(system, {}).update({str(item): about for item, about in described.items()})
        return systems

    @field_validator("plausible", "normal")
    @classmethod
    def _low_then_high(cls, limits: Range | None) -> Range | None:
        if limits and limits[0] > limits[1]:
            raise ValueError("give the low end first, as in [3.5, 5.1]")
        return limits

    @field_validator("edges")
    @classmethod
    def _rising(cls, edges: list[float] | None) -> list[float] | None:
        if edges is not None and (not edges or any(low >= high for low, high in pairwise(edges))):
            raise ValueError("give one or more edges, each above the one before")
        return edges

    def unconvertible(self) -> list[str]:
        """The units that the entry's own fields use without giving a conversion."""
        declared = [item.unit for ids in self.items.values() for item in ids.values() if item.unit]
        return [unit for unit in (*self.by_magnitude, *declared) if self.conversion(unit) is None]

    def conversion(self, unit: str) -> Conversion | None:
        """How to get from this unit to the concept's; None where that is not known."""
        wanted = normal_unit(unit)
        if wanted in ("", normal_unit(self.unit)):
            return Conversion()
        # A study's spellings come last, and win.
        known = {normal_unit(spelling): conversion for spelling, conversion in self.units.items()}
        return known.get(wanted, None if self.unit or self.units else Conversion())

"""Bin edges that a clinician has set, in a file beside the study."""

from datetime import UTC, datetime
from itertools import pairwise

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from tercet.errors import InputError
from tercet.knowledge.documents import read_yaml
from tercet.location import Location

FORMAT_VERSION = 1
MOST_EDGES = 50


class SetEdges(BaseModel):
    """One concept's edges. A value on an edge is in the upper bin."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    edges: list[float] = Field(min_length=1, max_length=MOST_EDGES)
    who: str = ""
    when: datetime | None = None

    @field_validator("edges")
    @classmethod
    def _rise(cls, edges: list[float]) -> list[float]:
        if any(lower >= upper for lower, upper in pairwise(edges)):
            raise ValueError("edges must rise from left to right")
        return edges


class EdgesFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format_version: int = FORMAT_VERSION
    concepts: dict[str, SetEdges] = {}

    @classmethod
    def load(cls, file: Location) -> "EdgesFile":
        """An absent file sets no edges."""
        content = (read_yaml(file) if file.exists() else None) or {}
        if isinstance(content, dict) and content.get("format_version", FORMAT_VERSION) != FORMAT_VERSION:
            raise InputError(f"{file} has a format version that this Tercet does not know. Upgrade Tercet to read it.")
        try:
            return cls.model_validate(content)
        except ValidationError as error:
            raise InputError(f"{file}: {_explain(error)}") from None

    @property
    def edges(self) -> dict[str, list[float]]:
        return {concept: entry.edges for concept, entry in self.concepts.items()}

    def set(self, concept: str, edges: list[float] | None, who: str) -> None:
        """None returns the concept to its normal range or fitted edges."""
        if edges is None:
            self.concepts.pop(concept, None)
            return
        try:
            self.concepts[concept] = SetEdges(edges=edges, who=who, when=datetime.now(UTC).replace(microsecond=0))
        except ValidationError as error:
            raise InputError(f"{concept}: {_explain(error)}") from None

    def save(self, file: Location) -> None:
        content = self.model_dump(mode="json")
        file.write_bytes(yaml.safe_dump(content, sort_keys=False, default_flow_style=None, allow_unicode=True).encode())


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    return f"in `{'.'.join(map(str, first['loc']))}`, {first['msg'].removeprefix('Value error, ')}."

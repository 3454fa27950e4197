"""What the checker knows of a value beside its tree: its kind, and its unit."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from tercet.expressions import tree
from tercet.expressions.tree import Constant, Node, Window
from tercet.knowledge.concept import Concept
from tercet.knowledge.unit_grammar import factor_between
from tercet.study.durations import SECONDS

Kind = Literal["number", "condition", "text"]
_NUMBER = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


@dataclass(frozen=True)
class Checked:
    """An expression that is sound."""

    node: Node
    kind: Kind = "number"
    unit: str = ""
    concept: Concept | None = None
    """Whose unit it is in, which also knows the conversions that depend on the substance."""
    difference: bool = False
    """A change of 1.8 °F is one of 1 °C, so a difference converts with no offset."""
    written_unit: str = ""
    """Of a number that has not yet met the value that it is compared with."""
    levels: tuple[str, ...] = ()
    """All that a text can be, where that is known."""

    @property
    def constant(self) -> float | str | None:
        return self.node.value if isinstance(self.node, Constant) else None

    def like(self, node: Node) -> "Checked":
        """Another number in the same unit."""
        return Checked(node, "number", self.unit, self.concept, self.difference)


def quantity(text: str) -> Checked:
    """A number as written, such as `200 lb`."""
    number = _NUMBER.match(text)
    assert number
    return Checked(Constant(float(number[0])), written_unit=text[number.end() :].strip(" \"'"))


def out_of_range(number: Checked, value: Checked) -> str | None:
    """Why no reading could ever be near a threshold, which is then most likely in another unit."""
    node, threshold = value.node, number.constant
    is_reading = isinstance(node.of if isinstance(node, Window) and node.function != "sum" else node, tree.Concept)
    if not (is_reading and value.concept and value.concept.plausible and isinstance(threshold, float)):
        return None
    low, high = value.concept.plausible
    if value.difference or not (threshold > high or 0 < threshold < low):
        return None
    unit = f" {value.unit}".rstrip()
    return (
        f"{value.concept.label} lies between {low:g} and {high:g}{unit}, so it is never near {threshold:g}{unit}. "
        "Check the number, and write its unit after it."
    )


def in_unit_of(number: Checked, other: Checked, *, difference: bool) -> Checked:
    """A number with a written unit, in the other value's. Raises `ValueError` with the remedy."""
    value, unit = float(number.constant or 0), number.written_unit
    if other.concept:
        value = other.concept.in_own_unit(value, unit, difference=difference)
    elif not other.unit:
        raise ValueError(f"what this is set against has no known unit, so write the number without '{unit}'.")
    elif unit.lower() in SECONDS and other.unit in SECONDS:
        value *= SECONDS[unit.lower()] / SECONDS[other.unit]
    elif unit.casefold() != other.unit.casefold():
        if (factor := factor_between(unit, other.unit)) is None:
            raise ValueError(f"'{unit}' cannot be converted to {other.unit}. Give the number in {other.unit}.")
        value *= factor
    return replace(other.like(Constant(value)), difference=difference)

"""Thresholds as people write them: a number and a unit, such as `2 kg` or `100.4 °F`."""

import re
from typing import NamedTuple

from tercet.knowledge.concept import Concept

_QUANTITY = re.compile(r"\s*([-+]?(?:\d{1,15}(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,2})?)(?![\d.,])\s*(.*?)\s*", re.DOTALL)


class Quantity(NamedTuple):
    """`value * factor + offset` is in the concept's unit."""

    value: float
    unit: str
    factor: float
    offset: float


def read_quantity(text: str, concept: Concept, *, change: bool) -> Quantity:
    """Raises `ValueError` with the remedy. A change of 1.8 °F is one of 1 °C, so it takes no offset."""
    found = _QUANTITY.fullmatch(text)
    example = f"1.5 {concept.unit}".strip()
    if not found:
        raise ValueError(f"'{text}' is not a number with a unit. Write it like '{example}'.")
    value, unit = float(found[1]), found[2]
    units = " or ".join(filter(None, [concept.unit, *concept.units]))
    conversion = concept.conversion(unit)
    if conversion is None or (unit and not units):
        remedy = f"Use {units}." if units else "It has none; give the number alone."
        raise ValueError(f"'{unit}' is not a unit of {concept.label}. {remedy}")
    if not unit and concept.units:
        raise ValueError(f"'{text}' needs a unit, as {concept.label} can be in {units}.")
    quantity = Quantity(value, unit, conversion.factor, 0.0 if change else conversion.offset)
    if change and value < 0:
        raise ValueError(f"'{text}' is negative. Give the size of the change, and choose rise_within or fall_within.")
    if concept.plausible:
        low, high = concept.plausible
        low, high = (0, high - low) if change else (low, high)
        if not low <= round(value * quantity.factor + quantity.offset, 6) <= high:
            raise ValueError(
                f"'{text}' is outside what {'a change in ' * change}{concept.label} can be "
                f"({low:g} to {high:g}{f' {concept.unit}'.rstrip()}). Check the number and its unit."
            )
    return quantity

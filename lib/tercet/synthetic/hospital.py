"""A seeded, synthetic hospital in the shape of MIMIC-III, whose true effects are known."""

import os
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from pyarrow import csv

from tercet.errors import InputError
from tercet.knowledge.concepts import Dictionary
from tercet.location import Location
from tercet.synthetic.hospital_course import admit, treat
from tercet.synthetic.hospital_orders import CARRIER_ITEM, orders
from tercet.synthetic.hospital_people import people
from tercet.synthetic.hospital_plan import EVENTS, PANELS
from tercet.synthetic.hospital_readings import CHARTED_POTASSIUM_ITEM, SPECIMEN_ITEM, UNMAPPED_ITEM, readings

Pair = tuple[str, str]


@dataclass(frozen=True)
class Planted:
    """The truth about a synthetic hospital, under the names that Tercet gives its events and concepts."""

    effects: list[Pair]
    """Every (event, concept) in which the event moves the concept."""
    outcome_linked: list[Pair]
    """The effects that go one way in those who live and the other way in those who die."""
    decoys: list[str]
    """Events that move nothing."""
    drifting: list[str]
    """Concepts that drift in those who die, whatever is done."""
    events: list[str]
    concepts: list[str]


def planted() -> Planted:
    """What every synthetic hospital has in it, whatever its size and seed."""
    effects = [(event.name, effect) for event in EVENTS for effect in event.effects]
    tests = [test for panel in PANELS for test in panel.tests]
    return Planted(
        effects=[(name, effect.concept) for name, effect in effects],
        outcome_linked=[(name, effect.concept) for name, effect in effects if effect.size_if_dying is not None],
        decoys=[event.name for event in EVENTS if not event.effects],
        drifting=[test.concept for test in tests if test.drift],
        events=[event.name for event in EVENTS],
        concepts=[test.concept for test in tests],
    )


def write_hospital(folder: str | os.PathLike[str] | Location, stays: int = 600, seed: int = 0) -> Planted:
    """Write the CSV files of this many ICU stays. The same size and seed give the same bytes."""
    if stays < 1:
        raise InputError(f"A synthetic hospital needs at least one stay, not {stays}.")
    rng, dictionary = np.random.default_rng(seed), Dictionary.load()
    admitted = admit(stays, rng)
    doses = treat(admitted, rng)
    tables = people(admitted, rng) | readings(admitted, doses, dictionary, rng) | orders(admitted, doses, rng)
    for name, table in (tables | _item_lists(dictionary)).items():
        with (Location.of(folder) / f"{name}.csv").create() as file:
            csv.write_csv(table.add_column(0, "ROW_ID", pa.array(np.arange(len(table)) + 1)), file)
    return planted()


def _item_lists(dictionary: Dictionary) -> dict[str, pa.Table]:
    """D_LABITEMS and D_ITEMS."""
    items: list[tuple[int, str | None, str]] = [
        (test.item, dictionary.concepts[test.concept].items["mimic3"][str(test.item)].label, panel.table)
        for panel in PANELS
        for test in panel.tests
    ]
    items += [(event.item, event.spellings[0], event.table) for event in EVENTS if event.item]
    items += [
        (SPECIMEN_ITEM, "SPECIMEN TYPE", "LABEVENTS"),
        (UNMAPPED_ITEM, "Mean Cell Vol. (new analyser)", "LABEVENTS"),
        (CHARTED_POTASSIUM_ITEM, "Potassium (serum)", "CHARTEVENTS"),
        (CARRIER_ITEM, "Dextrose 5%", "INPUTEVENTS_MV"),
    ]
    labs = [{"ITEMID": item, "LABEL": label, "FLUID": "Blood"} for item, label, table in items if table == "LABEVENTS"]
    others = [
        {"ITEMID": item, "LABEL": label, "LINKSTO": table.lower()}
        for item, label, table in items
        if table != "LABEVENTS"
    ]
    return {"D_LABITEMS": pa.Table.from_pylist(labs), "D_ITEMS": pa.Table.from_pylist(others)}

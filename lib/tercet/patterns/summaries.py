"""Variables for a stay: the summaries of its readings before the cutoff that a person can work out at the bedside."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from tercet.days import DAY
from tercet.features.derived import series_of
from tercet.features.summaries import Window, summarise
from tercet.timelines.excerpts import Timelines

_WORDS = {"last": "last", "min": "lowest", "max": "highest", "mean": "mean", "sum": "total"}


def _windows(concept: str, definitions: Mapping[str, Any], cutoff: int) -> dict[str, Window]:
    """By the ending that they give a name. A single entry of an amount, such as urine, says little by itself."""
    usual = ("sum", "mean") if concept in definitions["amounts"] else ("min", "max", "mean")
    whole = {"": Window(0, cutoff, usual if "sum" in usual else ("last", *usual))}
    return whole | ({"_24h": Window(cutoff - DAY, cutoff, usual)} if cutoff > DAY else {})


def summary_names(concept: str, definitions: Mapping[str, Any], cutoff: int) -> Iterator[tuple[str, str]]:
    """Each variable's name, such as `gcs_lowest_24h`, and what it is in words."""
    pools = {name for name, definition in definitions["concepts"] if "pool" in definition}
    stem = concept.removeprefix("any_") if concept in pools else concept
    for ending, window in _windows(concept, definitions, cutoff).items():
        for word in map(_WORDS.__getitem__, window.statistics):
            span = "in the last 24 h" if ending else "value" if word == "last" else f"in {cutoff / 3600:g} h"
            yield f"{stem}_{word}{ending}", f"{word} {span}"


def summaries_of(timelines: Timelines, definitions: Mapping[str, Any]) -> Iterator[tuple[str, np.ndarray]]:
    pooled = {part for _, definition in definitions["concepts"] for part in definition.get("pool", ())}
    for concept, series in series_of(timelines.inputs().within_stay(), definitions).items():
        if concept not in pooled and len(series.key):
            windows = list(_windows(concept, definitions, timelines.cutoff).values())
            # Rounded, so that the mean of 7.3 and 7.4 is on a threshold of 7.35.
            columns = summarise(series, len(timelines), windows).round(9).T
            names = (name for name, _ in summary_names(concept, definitions, timelines.cutoff))
            yield from zip(names, columns, strict=True)

"""What the training stays hold, and the choice of inputs that follows from it. No outcome is looked at."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import run_heads
from tercet.features.derived import Definitions, series_of
from tercet.features.inputs import STAY_COLUMNS, InputPlan, fact_texts
from tercet.knowledge.concepts import Dictionary
from tercet.knowledge.values import parse
from tercet.timelines.excerpts import KINDS, Timelines

PROFILE_KEYS = ("what", "name", "value")
_PROFILE = pa.schema({**dict.fromkeys(PROFILE_KEYS, pa.string()), "stays": pa.int64()})
MOST_CONCEPTS, MOST_EVENTS, MOST_TRIPLETS, MOST_LEVELS = 80, 60, 60, 20


def _profile_rows(inputs: Timelines, definitions: Definitions) -> Iterator[tuple[str, str, str, int]]:
    yield "stays", "", "", len(inputs)
    for name, series in series_of(inputs, definitions).items():
        yield "concept", name, "", int(run_heads(series.key).sum())
    events = inputs.events
    first = run_heads(events.stay, events.event)
    pairs, stays = np.unique(events.event[first].astype(np.int64) * len(KINDS) + events.kind[first], return_counts=True)
    for pair, count in zip(pairs, stays, strict=True):
        yield "event", inputs.event_names[pair // len(KINDS)], KINDS[pair % len(KINDS)], count
    covariates = {key for pairs in inputs.stays["covariates"].to_pylist() for key, _ in pairs or ()}
    for fact in (*STAY_COLUMNS, *(f"covariate {name}" for name in covariates)):
        texts = fact_texts(inputs.stays, fact).drop_null()
        # A ward's number is its name.
        numeric = np.isfinite(parse(texts, ".").value) & (fact != "ward")
        yield "number", fact, "", int(numeric.sum())
        for row in pc.value_counts(texts.filter(~numeric)).to_pylist():
            yield "level", fact, row["values"], row["counts"]


def profile(timelines: Timelines, definitions: Definitions) -> pa.Table:
    """How many of a batch's stays have each concept, event and fact before the cutoff. Batches add up."""
    rows = [row for row in _profile_rows(timelines.inputs(), definitions) if row[-1]]
    return pa.table(list(zip(*rows, strict=True)), schema=_PROFILE)


def label_of(concept: str, dictionary: Dictionary) -> list[str | None]:
    """Label and unit. A `tables` source may have concepts that the dictionary lacks."""
    known = dictionary.concepts.get(concept)
    return [known.label or concept, known.unit] if known else [concept, None]


def _commonest(stays: Mapping[str, int], least: int, most: int) -> list[str]:
    """Of those that enough stays have; in order of name."""
    return sorted(
        sorted((name for name in stays if stays[name] >= least), key=lambda name: (-stays[name], name))[:most]
    )


def plan_inputs(
    profiled: pa.Table,
    definitions: Definitions,
    dictionary: Dictionary,
    triplets: Sequence[tuple[str, str]],
    *,
    hours: int,
    lookback: bool,
    race: bool,
    recorded: Mapping[str, Sequence[str]],
) -> InputPlan:
    """The inputs for the summed profile of the training stays. `triplets` come best first."""
    found: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for row in profiled.to_pylist():
        found[row["what"]][row["name"]][row["value"]] += row["stays"]
    stays = {
        what: {name: values.total() for name, values in found[what].items()} for what in ("concept", "event", "number")
    }
    total = found["stays"][""].total()
    least = max(min(5, (total + 3) // 4), total // 200)

    derived: dict[str, Any] = dict(definitions["concepts"])
    pools = [[part for part in made.get("pool", ()) if part in stays["concept"]] for made in derived.values()]
    left_out = {part for parts in pools for part in parts}
    if not any(name in stays["concept"] for name in definitions["ventilation"]):
        left_out |= {name for name, made in derived.items() if "ventilated" in made}  # Not recorded is not absent.
    concepts = _commonest(
        {name: n for name, n in stays["concept"].items() if name not in left_out}, least, MOST_CONCEPTS
    )
    counted = {
        part: stays["concept"][part] for parts in pools if len(parts) > 1 for part in parts if part not in derived
    }

    def scorable(score: Definitions) -> bool:
        return 2 * sum(any(rule["concept"] in concepts for rule in part) for part in score["parts"]) >= len(
            score["parts"]
        )

    def label(name: str) -> list[str | None]:
        if name in derived:
            return [derived[name]["label"], derived[name].get("unit")]
        return label_of(name, dictionary)

    chosen = list(triplets)[:MOST_TRIPLETS]
    return InputPlan(
        hours=hours,
        lookback=lookback,
        definitions=definitions,
        concepts=concepts,
        counted=_commonest(counted, least, len(counted)),
        scores=sorted(name for name, score in definitions["scores"].items() if scorable(score)),
        numbers=[
            fact for fact in _commonest(stays["number"], least, len(stays["number"])) if race or not names_race(fact)
        ],
        levels=[
            [fact, level]
            for fact, levels in sorted(found["level"].items())
            if race or not names_race(fact)
            for level in _commonest(levels, least, MOST_LEVELS)
        ],
        events=[
            [name, min(found["event"][name].items(), key=lambda kind: (-kind[1], kind[0]))[0]]
            for name in _commonest(stays["event"], least, MOST_EVENTS)
        ],
        recorded={site: sorted(kinds) for site, kinds in recorded.items()},
        triplets=[list(triplet) for triplet in sorted(chosen)],
        labels={name: label(name) for name in {*concepts, *counted, *(concept for _, concept in chosen)}},
        usual=sorted(name for name, count in stays["concept"].items() if name not in derived and count >= 0.9 * total),
    )


def names_race(fact: str) -> bool:
    """A covariate may hold race under a name of its own."""
    return re.search(r"(?<![a-z])race(?![a-z])|ethnic", fact.lower()) is not None

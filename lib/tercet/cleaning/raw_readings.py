"""The first half of cleaning measurements, a batch at a time: concepts, times and numbers."""

from typing import get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import decode, encode, encode_rows
from tercet.cleaning.cleaning import Cleaning
from tercet.cleaning.learned import votes
from tercet.cleaning.midnights import doubtful_midnights
from tercet.cleaning.sieve import TALLY, Sieve, column, constant, identify, read_times, sort_out
from tercet.knowledge.concept import Specimen
from tercet.knowledge.concepts import SPECIMEN, Dictionary, normal_unit
from tercet.knowledge.values import EMPTY, NOT_A_NUMBER, Parsed, parse, parse_comments
from tercet.sources.reader import Feed
from tercet.store.workers import Parcels

UNKNOWN = "not in the dictionary"
SPECIMENS = get_args(Specimen)
UNMAPPED = pa.schema(
    {
        **dict.fromkeys(("source_table", "system", "item", "label"), pa.string()),
        "kept": pa.bool_(),
        "rows": pa.int64(),
    }
)
_SIGNS = {"<": "<", "<=": "<=", "≤": "<=", ">": ">", ">=": ">=", "≥": ">="}


def folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _known_concept(item: str | None, name: str | None, feed: Feed, dictionary: Dictionary) -> str | None:
    concept = dictionary.by_item(feed.system, item.strip()) if feed.system and item else None
    if concept == SPECIMEN and not feed.specimen_rows:
        return None
    return concept or (dictionary.by_name(name) if name else None)


def _look_up(
    rows: pa.Table, feed: Feed, dictionary: Dictionary
) -> tuple[np.ndarray, list[str | None], list[str], pa.Table]:
    """A code for each row; each code's concept and item; and the items that the dictionary lacks."""
    codes, keys = encode_rows(*(column(rows, name).cast(pa.string()) for name in ("item", "name")))
    concepts, items, unmapped = [], [], []
    for (item, name), count in zip(keys, np.bincount(codes, minlength=len(keys)), strict=True):
        concept = _known_concept(item, name, feed, dictionary)
        label = " ".join((name or feed.labels.get(item) or "").split())
        if concept is None:
            concept = (label or (item or "").strip() or None) if feed.keep_unknown else None
            about = (feed.name, feed.system if item else None, item, label or None, concept is not None, count)
            unmapped.append(dict(zip(UNMAPPED.names, about, strict=True)))
        concepts.append(concept)
        items.append((item or "").strip() or folded(label))
    return codes, concepts, items, pa.Table.from_pylist(unmapped, UNMAPPED)


def _parsed(values: pa.ChunkedArray, feed: Feed) -> Parsed:
    if pa.types.is_floating(values.type) or pa.types.is_integer(values.type):
        # By way of its shortest decimal spelling, a float32 7.35 becomes the float64 7.35.
        values = values.cast(pa.string()) if values.type == pa.float32() else values
        numbers = values.cast(pa.float64(), safe=False).to_numpy()
        numbers = np.where(np.isfinite(numbers), numbers, np.nan)
        reason = decode(np.where(np.isnan(numbers), values.is_valid().to_numpy(), -1), [EMPTY, NOT_A_NUMBER])
        blank = pa.nulls(len(values), pa.string())
        return Parsed(numbers, np.zeros(len(values), np.int8), blank, reason, blank)
    return parse(values, feed.decimal)


def _words(
    rows: pa.Table, concept: pa.Array, suspects: np.ndarray, dictionary: Dictionary
) -> tuple[np.ndarray, np.ndarray]:
    """The rows among the suspects whose concept gives their text a meaning, and that number; NaN is not testable."""
    codes, keys = encode_rows(concept.take(suspects), rows["value"].take(suspects).cast(pa.string()))
    known, meaning = np.zeros(len(keys), bool), np.full(len(keys), np.nan)
    for code, (name, text) in enumerate(keys):
        if name == SPECIMEN and name not in dictionary.concepts:
            known[code], meaning[code] = True, SPECIMENS.index(dictionary.specimen_of(text))
        elif text and name in dictionary.concepts:
            words = {folded(word): number for word, number in dictionary.concepts[name].words.items()}
            known[code], meaning[code] = folded(text) in words, words.get(folded(text))
    return suspects[known[codes]], meaning[codes][known[codes]]


def _read_values(
    sieve: Sieve, rows: pa.Table, concept: pa.Array, feed: Feed, dictionary: Dictionary
) -> dict[str, pa.Array]:
    """In order of trust: a word that the concept defines, the source's own number, the text, a comment."""
    text = _parsed(rows["value"], feed)
    value, comparator, unit = text.value.copy(), text.comparator, text.unit
    if "comment" in rows.column_names:
        remark = parse_comments(pc.if_else(np.isnan(value), rows["comment"], None))
        value = np.where(np.isnan(value), remark.value, value)
        comparator, unit = pc.coalesce(comparator, remark.comparator), pc.coalesce(unit, remark.unit)
    if "number" in rows.column_names:
        number = _parsed(rows["number"], feed).value
        # A comment's limit does not censor a number that the source gives, unless it is that number.
        comparator = pc.if_else(np.isnan(number) | (number == value), comparator, text.comparator)
        value = np.where(np.isnan(number), value, number)
    if "comparator" in rows.column_names:
        codes, signs = encode(rows["comparator"].cast(pa.string()))
        stated = decode(codes, [_SIGNS.get((sign or "").strip()) for sign in signs]).dictionary_decode()
        comparator = pc.coalesce(stated, comparator)

    codes, concepts = encode(concept)
    has_words = [
        name == SPECIMEN or (name in dictionary.concepts and bool(dictionary.concepts[name].words)) for name in concepts
    ]
    worded, meaning = _words(rows, concept, np.flatnonzero(np.array(has_words)[codes]), dictionary)
    value[worded] = meaning
    untestable = np.zeros(len(rows), bool)
    untestable[worded] = np.isnan(meaning)
    sieve.drop(untestable, "not testable", reject=True)
    sieve.drop_each(text.reason, np.isnan(value), reject=True)

    codes, units = encode_rows(column(rows, "unit").cast(pa.string()), unit)
    unit = decode(codes, [(given if normal_unit(given) else written) for given, written in units])
    return {"value": pa.array(value), "comparator": pc.dictionary_encode(comparator), "unit": unit}


def read_measurements(rows: pa.Table, feed: Feed, cleaning: Cleaning) -> Parcels:
    """Unmapped items go first, as they are most of a chart table and need no parsing."""
    dictionary, roster = cleaning.dictionary, cleaning.roster
    codes, concepts, items, unmapped = _look_up(rows, feed, dictionary)
    mapped = np.array([concept is not None for concept in concepts])[codes]
    yield "unmapped", None, unmapped
    if not mapped.all():
        yield "tally", None, pa.table([[feed.name], [None], [UNKNOWN], [False], [(~mapped).sum()]], schema=TALLY)
        rows, codes = rows.filter(mapped), codes[mapped]
    if not len(rows):
        return

    sieve = Sieve(len(rows))
    source, item, concept = constant(feed.name, len(rows)), decode(codes, items), decode(codes, concepts)
    patient, stay = identify(sieve, rows, roster)
    times = read_times(sieve, rows, feed, cleaning.zone)
    values = _read_values(sieve, rows, concept, feed, dictionary)

    voting = sieve.kept & roster.is_training[patient]
    clock, cast = doubtful_midnights(rows, times, sieve.kept, voting, feed, cleaning.zone)
    yield "votes", None, cast
    pairs, keys = encode_rows(item, values["unit"])
    yield "votes", None, votes("unit", pairs[voting], keys, lambda key: (key[0], normal_unit(key[1])))
    unknown = [
        None if name is None or name in dictionary.concepts or not feed.keep_unknown else name for name in concepts
    ]
    yield "votes", None, votes("spelling", codes[voting], unknown, lambda name: (name and folded(name), name))

    habits = {"specimen_rows": np.full(len(rows), feed.specimen_rows), "revisions": np.full(len(rows), feed.revisions)}
    names = {"source_table": source, "item": item, "concept": concept}
    readings = pa.table({"patient": patient, "stay": stay, **names, **times, "clock": clock, **values, **habits})
    texts = {"time": rows["time"], "value": rows["value"], "unit": values["unit"]}
    yield from sort_out("readings", readings, sieve, roster, item=item, concept=concept, **texts)

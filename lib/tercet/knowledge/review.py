"""The review: a clinician's answers to two questions about each triplet, in a file that any spreadsheet opens.

Decisions are keyed by event and concept, never by rank, so they outlive any change to the data or the ranking.
"""

import getpass
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from operator import itemgetter
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tercet.errors import InputError
from tercet.knowledge.events import EventNames
from tercet.location import Location
from tercet.tabular import read_small, write_sheet

FORMAT_VERSION = 1
QUESTIONS = ("could_affect", "matters")
Pair = tuple[str, str]
"""An event and a concept."""

_ANSWERS = {
    **dict.fromkeys(["yes", "y", "true", "1", "1.0", "1,0"], True),
    **dict.fromkeys(["no", "n", "false", "0", "0.0", "0,0"], False),
    **dict.fromkeys(["", "?"], None),
}


class Decision(NamedTuple):
    """What is on record about one triplet. An answer is None until it is given."""

    event: str
    concept: str
    could_affect: bool | None = None
    """Could the event affect the concept?"""
    matters: bool | None = None
    """Does that matter to this study?"""
    who: str = ""
    when: str = ""
    """Kept as it was written, and never interpreted."""
    note: str = ""
    others: tuple[tuple[str, str], ...] = ()
    """Cells in columns that people have added to the file."""

    @property
    def pair(self) -> Pair:
        return self.event, self.concept

    @property
    def verdict(self) -> bool | None:
        """Two yeses accept, and one no rejects."""
        if self.could_affect is False or self.matters is False:
            return False
        return True if self.could_affect and self.matters else None

    @property
    def is_blank(self) -> bool:
        return self.could_affect is None and self.matters is None and not self.note and not self.others


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def login_name() -> str:
    """Who decides, unless they say otherwise."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "unknown"


def _folded(pair: Pair) -> Pair:
    event, concept = (re.sub(r"[\s_]+", " ", name).casefold() for name in pair)
    return event, concept


def read_decisions(file: Location) -> Iterator[Decision]:
    """Every row of a review file or a sheet, as it stands."""
    known = ("who", "when", "note", "format_version")
    for row in read_small(file, ("event", "concept", *QUESTIONS), known, others=True).to_pylist():
        event, concept = row.pop("event"), row.pop("concept")
        version = row.pop("format_version")
        if version is not None and not re.fullmatch(rf"{FORMAT_VERSION}([.,]0*)?", version):
            raise InputError(
                f"{file} has format_version {version}, and this Tercet reads {FORMAT_VERSION}. "
                "If a later Tercet wrote it, upgrade; otherwise correct or empty that column."
            )
        if not event or not concept:
            raise InputError(
                f"{file} has a row {f'for {event or concept!r} ' if event or concept else ''}with nothing in "
                f"column '{'concept' if event else 'event'}'. Name both the event and the concept on every row."
            )
        answers = []
        for question in QUESTIONS:
            text = row.pop(question) or ""
            if text.casefold() not in _ANSWERS:
                raise InputError(
                    f"{file}: column '{question}' says '{text}' for {event} / {concept}. Write yes or no, or leave "
                    "it empty; remarks go in 'note'."
                )
            answers.append(_ANSWERS[text.casefold()])
        who, when, note = (row.pop(name) or "" for name in ("who", "when", "note"))
        others = tuple((name, text) for name, text in row.items() if text)
        yield Decision(event, concept, answers[0], answers[1], who, when, note, others)


def joined(first: str, second: str) -> str:
    """Both texts, unless one already says the other."""
    if not second or second in first.split("; ") or second == first:
        return first
    return second if not first or second.startswith(first) else f"{first}; {second}"


def combined(first: Decision, second: Decision, origin: object) -> Decision:
    """Two rows on one triplet as one. They may complete each other, but not disagree."""
    answers = []
    for question in QUESTIONS:
        given = {getattr(first, question), getattr(second, question)} - {None}
        if len(given) > 1:
            raise InputError(
                f"{origin} lists {first.event} / {first.concept} twice, with both yes and no in column "
                f"'{question}'. Keep one of the rows."
            )
        answers.append(given.pop() if given else None)
    who, when, note = (joined(getattr(first, name), getattr(second, name)) for name in ("who", "when", "note"))
    others = dict(first.others)
    others |= {name: joined(others.get(name, ""), text) for name, text in second.others}
    return Decision(first.event, first.concept, answers[0], answers[1], who, when, note, tuple(others.items()))


def columns_of(decisions: Iterable[Decision]) -> dict[str, pa.Array]:
    """The decisions as the file spells them."""
    rows = list(decisions)
    *cells, others = (list(map(itemgetter(place), rows)) for place in range(len(Decision._fields)))
    arrays = {
        name: pc.if_else(pa.array(column, pa.bool_()), "yes", "no")
        if name in QUESTIONS
        else pa.array(column, pa.string())
        for name, column in zip(Decision._fields, cells, strict=False)
    }
    for name in dict.fromkeys(name for added in filter(None, others) for name, _ in added):
        arrays[name] = pa.array([dict(added).get(name) for added in others], pa.string())
    return arrays | {"format_version": pa.repeat(FORMAT_VERSION, len(rows))}


@dataclass
class Review:
    """All decisions of a study, whether or not their triplets are ranked at present."""

    decisions: dict[Pair, Decision] = field(default_factory=dict)

    @classmethod
    def load(cls, location: Location | str) -> "Review":
        """An absent file is an empty review."""
        file = Location.of(location)
        return cls.of(read_decisions(file), file) if file.exists() else cls()

    @classmethod
    def of(cls, decisions: Iterable[Decision], origin: object = "The review") -> "Review":
        kept: dict[Pair, Decision] = {}
        for decision in decisions:
            if not decision.is_blank:
                earlier = kept.get(decision.pair)
                kept[decision.pair] = combined(earlier, decision, origin) if earlier else decision
        return cls(kept)

    def spelled_as(self, triplets: Iterable[Pair], origin: object = "The review") -> "Review":
        """With names typed in another case or spacing, such as `Heart Rate`, put as these triplets spell them."""
        known = set(triplets)
        if known.issuperset(self.decisions):
            return self
        spellings = respellings(self.decisions, known)
        return Review.of((respelled(decision, spellings) for decision in self.decisions.values()), origin)

    def verdict(self, event: str, concept: str) -> bool | None:
        """None where the triplet is not decided yet."""
        decision = self.decisions.get((event, concept))
        return decision.verdict if decision else None

    def accepted(self) -> list[Pair]:
        """The triplets with both answers yes, in order of name."""
        return sorted(pair for pair, decision in self.decisions.items() if decision.verdict)

    def verdicts(self) -> list[tuple[str, str, bool]]:
        """All that a run depends on: a new note or name changes nothing here."""
        return sorted((*pair, found.verdict) for pair, found in self.decisions.items() if found.verdict is not None)

    def decide(
        self,
        event: str,
        concept: str,
        could_affect: bool | None,
        matters: bool | None,
        who: str,
        note: str | None = None,
        when: str | None = None,
    ) -> None:
        """Record both answers, by default with the present time. An earlier note stays unless one is given."""
        earlier = self.decisions.get((event, concept), Decision(event, concept))
        note = earlier.note if note is None else note.strip()
        decision = Decision(
            event, concept, could_affect, matters, who.strip(), now() if when is None else when, note, earlier.others
        )
        if decision.is_blank:
            self.decisions.pop(decision.pair, None)
        else:
            self.decisions[decision.pair] = decision

    def save(self, location: Location | str) -> None:
        """Replace the file in one step."""
        write_sheet(pa.table(columns_of(self.decisions.values())), Location.of(location))


def respellings(written: Iterable[Pair], known: set[Pair]) -> dict[Pair, Pair]:
    """The known pair that each unknown one means: the same but for case and spacing, or its drug's present name."""
    written = set(written)
    unknown = sorted(written - known)
    if not unknown or not known:
        return {}
    alike = defaultdict(list)
    for pair in known:
        alike[_folded(pair)].append(pair)
    found = {pair: alike[_folded(pair)][0] for pair in unknown if len(alike[_folded(pair)]) == 1}
    events, taken = {event for event, _ in known}, written | set(found.values())
    if stale := [pair for pair in unknown if pair not in found and pair[0] not in events]:
        names = EventNames.load()
        for event, concept in stale:
            today = names.renamed(event), concept
            # Several old names may have become one. Only one decision moves, so that none contradicts another.
            if today in known and today not in taken:
                found[event, concept] = today
                taken.add(today)
    return found


def respelled(decision: Decision, spellings: Mapping[Pair, Pair]) -> Decision:
    event, concept = spellings.get(decision.pair, decision.pair)
    return decision._replace(event=event, concept=concept)

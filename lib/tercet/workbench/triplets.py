"""The Triplets page: the ranked list, and the review's answers."""

import zlib
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from tercet.errors import InputError
from tercet.knowledge.review import QUESTIONS, Decision, Pair, Review, joined, now
from tercet.location import Location
from tercet.triplets.ranking import precision_at_k
from tercet.triplets.report.ranking import concept_labels
from tercet.workbench.desk import Conflict, Desk, Edit, TheDesk
from tercet.workbench.ranked import Ranked, Ranking

router = APIRouter(prefix="/api/triplets")
PAGE_ROWS = 50


class Change(BaseModel):
    event: str
    concept: str
    could_affect: bool | None
    matters: bool | None
    note: str = Field(max_length=5000)
    seen: str
    """The revision of the decision that the page showed."""
    signed: tuple[str, str] | None = None
    """Who and when to put back, so that an undo does not claim someone else's answer."""


class Changes(Edit):
    changes: list[Change]


class EventAnswers(Edit):
    event: str
    could_affect: bool | None
    matters: bool | None


def _ranked(desk: Desk) -> Ranked:
    def read() -> Ranked:
        if not desk.run.has("triplets"):
            raise InputError("There are no triplets yet. Run the study first, with the button above.")
        return Ranked(desk.run.read("triplets"), concept_labels(desk.run) if desk.run.has("concepts") else {})

    return desk.kept("ranked", desk.run_files, read)


def _review_files(desk: Desk) -> list[Location]:
    return [*desk.run_files, Location.of(desk.study.review)]


def _review(desk: Desk) -> Review:
    file = desk.study.review
    return desk.kept("review", _review_files(desk), lambda: Review.load(file).spelled_as(_ranked(desk).pairs, file))


def _decision(review: Review, pair: Pair) -> dict[str, Any]:
    decision = review.decisions.get(pair, Decision(*pair))
    cells = {name: getattr(decision, name) for name in ("event", "concept", *QUESTIONS, "who", "when", "note")}
    return cells | {"verdict": decision.verdict, "seen": f"{zlib.crc32(ascii(cells).encode()):x}"}


def _summary(ranked: Ranked, review: Review) -> dict[str, Any]:
    verdicts = {pair: verdict for pair, found in review.decisions.items() if (verdict := found.verdict) is not None}
    decided = [pair for pair in verdicts if pair in ranked.row_of]
    accepted = [pair for pair in decided if verdicts[pair]]
    return {
        "triplets": len(ranked.pairs),
        "decided": len(decided),
        "accepted": len(accepted),
        "unranked": len(verdicts) - len(decided),
        "concepts": sorted(map(ranked.label, {concept for _, concept in accepted}), key=str.casefold),
        "events": len({event for event, _ in accepted}),
        "precision": precision_at_k(ranked.leaders, verdicts),
    }


@router.get("")
def page(
    desk: TheDesk,
    by: Ranking = "effect",
    group: str = "",
    show: Literal["", "open", "accepted", "rejected"] = "",
    search: Annotated[str, Query(max_length=200)] = "",
    start: Annotated[int, Query(ge=0)] = 0,
) -> dict[str, Any]:
    ranked, review = _ranked(desk), _review(desk)
    rows = ranked.rows(by, group, search)
    if show:
        wanted = {"open": None, "accepted": True, "rejected": False}[show]
        rows = rows[np.array([review.verdict(*ranked.pairs[row]) is wanted for row in rows.tolist()], bool)]
    start = min(start, max(len(rows) - 1, 0) // PAGE_ROWS * PAGE_ROWS)
    listed = ranked.described(rows[start : start + PAGE_ROWS])
    return {
        "start": start,
        "found": len(rows),
        "groups": ranked.groups,
        "rows": [row | {"decision": _decision(review, (row["event"], row["concept"]))} for row in listed],
        "summary": _summary(ranked, review),
    }


def _save(desk: Desk, changes: list[Change], who: str) -> dict[str, Any]:
    """Apply the changes; answer with the new decisions, and with those that they replace."""
    ranked, before = _ranked(desk), _review(desk)
    after, when = Review(dict(before.decisions)), now()
    for change in changes:
        pair, answers = (change.event, change.concept), (change.could_affect, change.matters)
        earlier = before.decisions.get(pair, Decision(*pair))
        note_only = answers == (earlier.could_affect, earlier.matters) and change.note != earlier.note
        name, time = change.signed or (joined(earlier.who, who) if note_only else who, when)
        after.decide(*pair, *answers, name, change.note, time)
    if changes:
        after.save(desk.study.review)
        desk.keep("review", _review_files(desk), after)
    pairs = [(change.event, change.concept) for change in changes]
    decisions = [_decision(after, pair) for pair in pairs]
    undo = [_decision(before, pair) for pair in pairs]
    return {"decisions": decisions, "before": undo, "summary": _summary(ranked, after)}


@router.post("/decide")
def decide(desk: TheDesk, edit: Changes) -> dict[str, Any]:
    with desk.editing():
        ranked, review = _ranked(desk), _review(desk)
        for change in edit.changes:
            pair = change.event, change.concept
            if pair not in ranked.row_of:
                raise Conflict(f"{change.event} / {change.concept} is no longer ranked, as the study has run again.")
            if (current := _decision(review, pair))["seen"] != change.seen:
                by = f" by {current['who']}" if current["who"] else ""
                raise Conflict(f"{change.event} / {ranked.label(change.concept)} was changed elsewhere{by}.")
        return _save(desk, edit.changes, edit.who)


@router.post("/decide-event")
def decide_event(desk: TheDesk, edit: EventAnswers) -> dict[str, Any]:
    """Answer for all of an event's ranked triplets that have no answer yet, so that it overwrites nobody's work."""
    with desk.editing():
        review, answers = _review(desk), {name: getattr(edit, name) for name in QUESTIONS}
        own = [review.decisions.get(pair, Decision(*pair)) for pair in _ranked(desk).pairs if pair[0] == edit.event]
        changes = [
            Change(event=edit.event, concept=decision.concept, note=decision.note, seen="", **answers)
            for decision in own
            if decision.could_affect is None and decision.matters is None
        ]
        return _save(desk, changes, edit.who)

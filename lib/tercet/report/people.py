"""Who the patients were: Table 1, what was measured in them, and whether there were enough events."""

from collections.abc import Iterator, Mapping

from tercet.evaluation.profile import MOST_PATIENTS, Profile, Spread
from tercet.report.masking import SMALL, Count, count, is_small
from tercet.report.page import Number, Page, Section, Value
from tercet.report.results import Results
from tercet.store.run import Run

_SIDES = {"train": "Training", "test": "Test"}
_LEVELS = {"outcome": "Outcome at that prediction", "sex": "Sex", "race": "Race"}
_FIRST_CONCEPTS = 15
_EVENTS_TO_JUDGE = 100
"""The usual least for a validation study."""
_EVENTS_PER_INPUT = 10


def profiles_in(run: Run, stage: str = "train") -> dict[str, Profile]:
    """What `write_profiles` kept in that stage, by the heading of each column."""
    return {_SIDES[side]: Profile.model_validate(own) for side, own in run.facts(stage).get("profiles", {}).items()}


def _number(value: float) -> str:
    return f"{value:,g}".replace("-", "−")


def _middle(spread: Spread | None) -> Value:
    if spread is None:
        return None
    if "25" not in spread.quantiles:
        return Number(_number(spread.median))
    low, high = (_number(spread.quantiles[share]) for share in ("25", "75"))
    return Number(f"{_number(spread.median)} ({low} to {high})")


def _of(part: Count, whole: int) -> Number:
    return Number(f"{part} ({part.low / whole:.1%})" if part.exact else str(part))


def _facts(profiles: Mapping[str, Profile]) -> Iterator[list[Value]]:
    sides = profiles.values()
    yield ["Patients", *(side.patients for side in sides)]
    if any(side.age for side in sides):
        yield ["Age, years", *(_middle(side.age) for side in sides)]
    for name, label in _LEVELS.items():
        # The report gives the outcome's total, so one side's exact count would give the other's away.
        if name == "outcome" and not all(own.exact for side in sides for own in side.levels.get(name, {}).values()):
            continue
        for level in dict.fromkeys(level for side in sides for level in side.levels.get(name, ())):
            counts = (
                _of(s.levels[name].get(level, Count(0, 0)), s.patients) if name in s.levels else None for s in sides
            )
            yield [f"{label}: {({'0': 'no', '1': 'yes'}).get(level, level)}", *counts]


def _missing(profile: Profile, concept: str) -> Value:
    if concept not in profile.concepts:
        return Number(f"all but 0–{SMALL}")
    measured = profile.concepts[concept].measured
    missing = Count(profile.patients - measured.high, profile.patients - measured.low)
    return Number(f"{missing.low / profile.patients:.1%}" if missing.exact else f"{missing} patients")


def table_one(page: Page, profiles: Mapping[str, Profile]) -> Section:
    """The patients of each column, side by side. Empty with no profile."""
    section = page.section("The patients")
    if not profiles:
        return section
    first = next(iter(profiles.values()))
    sampled = any(side.patients == MOST_PATIENTS for side in profiles.values())
    section.heading("Table 1").table(
        ["", *profiles],
        _facts(profiles),
        "Medians with quartiles, and counts with shares. A patient with several predictions is described at one of "
        "them, drawn at random."
        + (f" A column has at most {MOST_PATIENTS:,} patients, also drawn so." if sampled else ""),
    )
    known = {name: about for side in reversed(list(profiles.values())) for name, about in side.concepts.items()}
    rows = []
    for name in sorted(known, key=lambda name: (-first.share_measured(name), known[name].label)):
        row: list[Value] = [known[name].label + (f", {known[name].unit}" if known[name].unit else "")]
        for side in profiles.values():
            row += [
                _middle(side.concepts[name].spreads.get("value") if name in side.concepts else None),
                _missing(side, name),
            ]
        rows.append(row)
    return section.heading("Readings and missingness").table(
        ["", *(f"{side}\n{what}" for side in profiles for what in ("last value", "missing"))],
        rows,
        f"In the {first.hours} hours before the prediction. No patient is left out for a missing reading.",
        first=_FIRST_CONCEPTS,
        empty=f"No concept was measured in more than {SMALL} patients.",
    )


def enough_events(section: Section, results: Results, training: tuple[int, int] | None = None) -> Section:
    """`training` is the number of training patients with the rarer outcome, and the model's number of inputs."""
    section.heading("Are there enough events?")
    if training and results.has_enough:  # Otherwise this count would give away that of the test patients.
        events, inputs = training
        ratio = "" if is_small(events) or not inputs else f", or {events / inputs:.2g} for each"
        verdict = (
            f"That meets the old rule of {_EVENTS_PER_INPUT} for each input."
            if events >= _EVENTS_PER_INPUT * inputs
            else f"That is under the old rule of {_EVENTS_PER_INPUT} for each input. A penalised model can do with "
            "fewer, but expect another sample of patients to change single risks and the order of importance."
        )
        section.text(
            f"The model has {inputs:,} inputs, and {count(events)} training patients have the rarer outcome{ratio}. "
            + verdict
        )
    rarer = min("case_patients", "control_patients", key=results.counts.__getitem__)
    events = results.counts[rarer]
    verdict = "That reaches" if events >= _EVENTS_TO_JUDGE else "Read the intervals with care, as that is under"
    return section.text(
        f"Of the {results.who}, {results.patients_with(rarer)} have the rarer outcome. "
        f"{verdict} the {_EVENTS_TO_JUDGE} that are "
        "usually asked for to judge a model."
    )

"""The concepts that an unmapped name resembles. They are offered to a person, and never applied."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass

from rapidfuzz import fuzz, utils

from tercet.knowledge.concepts import Dictionary

WORTH_LISTING, SAME_WORD = 72, 80
"""Likeness, from 0 to 100."""
_OTHER_FLUIDS = r"\b(csf|cerebrospinal|pleural|ascites|ascitic|peritoneal|joint|synovial|stool|marrow|fluid|sweat)\b"
_UNTELLING = r"\b(serum|plasma|whole|blood|level|in|or|concept \d+)\b|\[\w+/\w+\]"


@dataclass(frozen=True)
class Unmapped:
    """A row of the `unmapped` table."""

    source_table: str
    system: str | None
    item: str | None
    label: str | None
    rows: int
    kept: bool

    @property
    def text(self) -> str:
        return self.label or self.item or ""


@dataclass(frozen=True)
class Suggestion:
    name: Unmapped
    closest: list[str]
    """Up to three concepts, the best first."""
    is_close: bool
    """Whether the best is like enough to go in the snippet."""
    is_copy: bool
    """Whether the best is read from another table, of which this item is probably a copy."""


def _comparable(text: str) -> str:
    return " ".join(utils.default_process(re.sub(_UNTELLING, " ", text.lower())).split())


def _same_words(first: str, second: str) -> bool:
    """Word for word, give or take a typing error: `indirect` is not `direct`, and `rate set` is not `rate`."""
    ours, theirs = sorted(first.split()), sorted(second.split())
    return len(ours) == len(theirs) and all(
        one[0] == other[0] and fuzz.ratio(one, other) >= (SAME_WORD if len(one) > 3 else 100)
        for one, other in zip(ours, theirs, strict=True)
    )


def _is_mimic_lab(item: str) -> bool:
    return bool(re.fullmatch(r"5\d{4}", item))


def suggest(names: Iterable[Unmapped], dictionary: Dictionary) -> list[Suggestion]:
    """For each name, the closest concepts of the specimen that it names."""
    spellings = {
        name: [_comparable(text) for text in (name, concept.label, *concept.aliases)]
        for name, concept in dictionary.concepts.items()
    }
    suggestions = []
    for name in names:
        text = _comparable(name.text)
        in_urine = bool(re.search(r"\burin", text))
        candidates = [] if not text or re.search(_OTHER_FLUIDS, text) else spellings
        likeness = {
            concept: max(fuzz.token_sort_ratio(text, spelling) for spelling in spellings[concept])
            for concept in candidates
            if (dictionary.concepts[concept].specimen == "urine") == in_urine
        }
        ranked = sorted(likeness, key=lambda concept: (-likeness[concept], concept))
        closest = [concept for concept in ranked[:3] if likeness[concept] >= WORTH_LISTING]
        is_close = bool(closest) and any(_same_words(text, spelling) for spelling in spellings[closest[0]])
        is_copy = False
        if is_close and name.item and name.system in ("mimic3", "mimic4"):
            ids = dictionary.concepts[closest[0]].items.get(name.system, {})
            is_copy = bool(ids) and _is_mimic_lab(name.item) not in map(_is_mimic_lab, ids)
        suggestions.append(Suggestion(name, closest, is_close, is_copy))
    return suggestions


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())


def snippet(suggestions: Iterable[Suggestion]) -> str:
    """The close matches as a study's `concepts` section, one to a line so that each is easy to delete."""
    chosen: dict[str, dict[str | None, dict[str, Unmapped]]] = {}
    for suggestion in suggestions:
        if suggestion.is_close and not suggestion.is_copy:
            name = suggestion.name
            system, key = (name.system, name.item) if name.system and name.item else (None, name.text)
            chosen.setdefault(suggestion.closest[0], {}).setdefault(system, {}).setdefault(key, name)
    lines = []
    for concept, by_system in chosen.items():
        lines.append(f"  {concept if concept.isidentifier() else _quoted(concept)}:")
        if aliases := by_system.pop(None, None):
            lines += ["    aliases:", *(f"      - {_quoted(alias)}" for alias in aliases)]
        lines += ["    items:"] if by_system else []
        for system, items in by_system.items():
            lines.append(f"      {system}:")
            lines += [f"        - {_quoted(item)}  # {_quoted(name.text)}" for item, name in items.items()]
    return "\n".join(["concepts:", *lines, ""]) if lines else ""

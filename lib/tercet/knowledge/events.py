"""One name for each drug or procedure, however an order spells it."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict

from tercet.knowledge.files import FORMAT_VERSION, current, read_yaml, validated
from tercet.resources import conf

GIVEN = " (given)"
"""What follows the name of an administration, to tell it from the order for the same drug."""

_AMOUNT = r"(?:\d[\d,]*\.?\d*|\.\d+)"
_MEASURE = r"(?:%|(?:mcg|mg|gm|grams?|g|meq|mmol|ml|l|units?|unt|iu|hr|actuat)\b)"
_STRENGTH = re.compile(rf"(?<![a-z_\d])(?:{_AMOUNT}[-/])*{_AMOUNT} ?{_MEASURE}(?: ?/ ?{_AMOUNT}? ?[a-z]+)*")
_PERCENT = re.compile(r"(\d*[.,]?\d+) ?%")
_CONTAINER = re.compile(rf"^{_AMOUNT} ml\b[a-z ]*(?::| - )")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\*[^*]+\*")
_APART = re.compile(r"\s+|,(?=[a-z])")
_NUMBERS = re.compile(rf"[\d.,/:-]+|{_MEASURE}")


class Vocabulary(BaseModel):
    """The content of `conf/events.yaml`, which explains each list."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    drugs: dict[str, list[str]] = {}
    procedures: dict[str, list[str]] = {}
    routes: dict[str, list[str]] = {}
    route_codes: dict[str, list[str]] = {}
    usually_inhaled: list[str] = []
    salts: list[str] = []
    minerals: list[str] = []
    forms: list[str] = []
    diluents: list[str] = []
    strength_matters: list[str] = []
    carriers: list[str] = []
    line_care: list[str] = []
    classes: dict[str, list[str]] = {}


@cache
def _built_in() -> Vocabulary:
    path = conf("events.yaml")
    return validated(Vocabulary, read_yaml(path), str(path))


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text)


def _inverse(groups: Mapping[str, list[str]]) -> dict[str, str]:
    own = {_tidy(name): _tidy(name) for name in groups}
    return own | {_tidy(other): _tidy(name) for name, others in groups.items() for other in others}


class EventNames:
    """Turns the text of an order into the name of an event."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._drugs = _inverse(vocabulary.drugs)
        self._procedures = _inverse(vocabulary.procedures)
        self._routes = _inverse(vocabulary.routes)
        self._route_codes = self._routes | _inverse(vocabulary.route_codes)
        self._filler = {*vocabulary.forms, *self._routes}

    @classmethod
    def load(cls, overrides: Mapping[str, Any] | None = None) -> "EventNames":
        """The built-in names with a study's additions. A spelling that the study lists is the study's."""
        fields = _built_in().model_dump()
        for key, added in validated(Vocabulary, overrides or {}, "events").model_dump().items():
            if isinstance(added, list):
                fields[key] += map(_tidy, added)
                continue
            taken = set(_inverse(added))
            fields[key] = {name: [text for text in texts if text not in taken] for name, texts in fields[key].items()}
            for name, texts in added.items():
                # Renaming a built-in drug takes its brands along.
                inherited = [other for text in texts for other in fields[key].pop(_tidy(text), [])]
                fields[key].setdefault(_tidy(name), []).extend([*texts, *inherited])
        return cls(Vocabulary(**fields))

    def to_dict(self) -> dict[str, Any]:
        """JSON that `from_dict` restores, for a saved model."""
        return {"format_version": FORMAT_VERSION, **self.vocabulary.model_dump()}

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> "EventNames":
        return cls(validated(Vocabulary, current(content, "The saved list of event names"), "events"))

    def name(self, text: str | None, kind: str | None, route: str | None = None) -> str | None:
        """The event's name, or None for what is no treatment, such as a flush or the bag that carries a drug."""
        text, route = _tidy(text or ""), _tidy(route or "")
        if not text:
            return None
        if kind == "procedure":
            return self._procedures.get(text, text)
        drug = self._drugs.get(text) or self._ingredient(text)
        line_care = not {*_words(text), route}.isdisjoint(self.vocabulary.line_care)
        if kind in ("prescription", "administration"):
            if line_care or (drug in self.vocabulary.carriers and not self._route(drug, text, route)):
                return None
        elif line_care or drug not in self._drugs:
            # It may be no drug at all, and then its numbers and brackets carry meaning.
            return self._procedures.get(text, text)
        local = self._route(drug, text, route)
        return f"{drug} ({local})" if local and local not in drug else drug

    def ingredients(self, event_name: str) -> tuple[str, ...]:
        """The drugs in an event; none for a procedure or an unrecognised name."""
        drug = event_name.partition(" (")[0]
        return tuple(drug.split("-")) if drug in self.vocabulary.drugs else ()

    def brands(self, event_name: str) -> tuple[str, ...]:
        """The brands and other names of an event's drug."""
        return tuple(self.vocabulary.drugs.get(event_name.partition(" (")[0], ()))

    def known(self) -> set[str]:
        """All that `matches` understands, with underscores for spaces."""
        return {name.replace(" ", "_") for name in (*self._drugs, *self._procedures, *self.vocabulary.classes)}

    def matches(self, wanted: str, event_name: str) -> bool:
        """Whether an event is, contains or belongs to the wanted drug, class or procedure."""
        wanted, event = (_tidy(text.replace("_", " ")) for text in (wanted, event_name.removesuffix(GIVEN)))
        asked = {
            wanted,
            self._drugs.get(wanted),
            self._procedures.get(wanted),
            *self.vocabulary.classes.get(wanted, ()),
        }
        return not asked.isdisjoint({event} if " (" in event else {event, *self.ingredients(event)})

    def dose_units(self, wanted: str) -> tuple[str | None, str | None]:
        """The units of amount and of rate; None where the wanted drugs share none."""
        if self.matches("vasopressor", wanted) or wanted in ("dobutamine", "vasopressor"):
            return "mg", "mcg/kg/min"
        return "mg", "mg/h"

    def is_monovalent(self, event_name: str) -> bool:
        """Whether a millimole of the drug is a milliequivalent."""
        return event_name.startswith(("potassium chloride", "sodium bicarbonate"))

    def _ingredient(self, text: str) -> str:
        """The drug without container, strength, form and salt; the text itself where nothing else is left."""
        bare = _BRACKETS.sub(" ", _CONTAINER.sub(" ", text))
        percent = _PERCENT.search(bare)
        bare = re.sub(r"(?<=[a-z]{2}) ?/ ?(?=[a-z]{2})", "-", _STRENGTH.sub(" ", bare))
        words = [word for part in _APART.split(bare) if (word := part.strip(".,:;-/%")) and word not in self._filler]
        words[1:] = [word for word in words[1:] if word not in self.vocabulary.diluents]
        if words and words[0] not in self.vocabulary.minerals and " ".join(words) not in self._drugs:
            words[1:] = [word for word in words[1:] if word not in self.vocabulary.salts]
        # A bare number is a strength only beside a known drug: `study drug 1` is not `study drug 2`.
        numberless = [word for word in words if not _NUMBERS.fullmatch(word)]
        candidates = (" ".join(words), " ".join(numberless))
        drug = next((self._drugs[found] for found in candidates if found in self._drugs), candidates[0])
        if percent and drug in self.vocabulary.strength_matters:
            drug = f"{drug} {float(percent[1].replace(',', '.')):g}%"
            return self._drugs.get(drug, drug)
        return drug or _BRACKETS.sub("", text).strip() or text

    def _route(self, drug: str, text: str, route: str) -> str | None:
        """The route, where it is one that changes what the drug does."""
        stated = [self._routes.get(word) for word in _words(text)]
        stated += [self._route_codes.get(word) for word in (route, *_words(route))]
        local = next((found for found in stated if found and found != "systemic"), None)
        if local is None and "systemic" not in stated and drug in self.vocabulary.usually_inhaled:
            return "inhaled"
        return local

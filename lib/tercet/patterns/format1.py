"""The variables of a model that was saved at format 1, which knew them by their names."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from tercet.days import DAY, HOUR
from tercet.patterns.definitions import LAST_DAY, WORDS, Definition
from tercet.study.patterns import Variable

_FUNCTIONS = {word: function for function, word in WORDS.items()}
_SUMMARY = re.compile(rf"(.*)_({'|'.join(_FUNCTIONS)})({LAST_DAY})?", re.DOTALL)


def _summary(name: str, recipe: Mapping[str, Any]) -> Definition:
    if name in recipe["facts"] or not (parts := _SUMMARY.fullmatch(name)):
        return Definition.of_stay(name)
    stem, word, last_day = parts.groups()
    derived = next((own for own in (f"any_{stem}", stem) if own in recipe["derived"]), None)
    seconds = DAY if last_day else recipe["cohort"]["cutoff_hours"] * HOUR
    return Definition("derived" if derived else "concept", [derived or stem], _FUNCTIONS[word], seconds)


def definitions_in(recipe: Mapping[str, Any], names: Collection[str]) -> dict[str, Definition]:
    if procedure := recipe.get("procedure"):
        return {name: Definition.at_procedure(Variable(**procedure["variables"][name])) for name in names}
    return {name: _summary(name, recipe) for name in names}

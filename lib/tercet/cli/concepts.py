"""The command that shows what the dictionary does not know."""

from typing import TYPE_CHECKING, Annotated

import typer

import tercet
from tercet.cli.console import StageLines, StudyArgument, say

if TYPE_CHECKING:
    from tercet.knowledge.suggestions import Suggestion

_NAME_WIDTH = 48


def concepts(
    study: StudyArgument,
    top: Annotated[int, typer.Option(min=1, help="How many names to list.")] = 40,
) -> None:
    """List the most frequent unmapped names with the closest concepts, and a snippet for the study file."""
    from tercet.knowledge.concepts import Dictionary
    from tercet.knowledge.suggestions import Unmapped, snippet, suggest

    settings = tercet.load_study(study)
    if settings.source is None:
        raise tercet.InputError("This study has no `source`, so it has no measurement names to map.")
    with StageLines() as progress:
        unmapped = tercet.run(settings, until="load", progress=progress).read("unmapped")
    if not len(unmapped):
        say("Every measurement in the source maps to a concept.")
        return
    names = [Unmapped(**row) for row in unmapped.slice(0, top).to_pylist()]
    suggestions = suggest(names, Dictionary.load(settings.concepts))
    say(f"\nThe {len(names):,} most frequent of {len(unmapped):,} unmapped names:\n")
    for line in _lines(suggestions):
        say(line)
    if any(name.kept for name in names):
        say("\n* Kept as a concept of its own, with no unit conversion or plausible range.")
    if pasted := snippet(suggestions):
        say("\n# Matched by spelling alone, and not applied. Delete what is wrong; paste the rest into the study file.")
        say(pasted)
    else:
        say("\nNone is close enough to propose. To map one, add it under `concepts` in the study file.")


def _lines(suggestions: "list[Suggestion]") -> list[str]:
    rows = [("Rows", "Table", "Id", "Name", "Closest concepts")]
    for suggestion in suggestions:
        name = suggestion.name
        closest = f"{suggestion.closest[0]} is read from another table" if suggestion.is_copy else None
        shown = name.text if len(name.text) <= _NAME_WIDTH else name.text[: _NAME_WIDTH - 1] + "…"
        item = name.item if name.item and name.item != name.text else ""
        cells = (name.source_table, item, shown + " *" * name.kept, closest or ", ".join(suggestion.closest))
        rows.append((f"{name.rows:,}", *cells))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([count.rjust(widths[0]), *map(str.ljust, cells, widths[1:])]).rstrip() for count, *cells in rows]

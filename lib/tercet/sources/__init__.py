"""One reader for each source format. The module `tercet.sources.<kind>` holds the class `<Kind>Reader`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tercet.sources.reader import Reader
    from tercet.study.source import SourceSettings


def open_reader(settings: "SourceSettings") -> "Reader":
    """The reader for a study's source. No file is touched."""
    reader: Reader = getattr(import_module(f"{__name__}.{settings.kind}"), f"{settings.kind.title()}Reader")(settings)
    return reader

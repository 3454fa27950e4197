"""What every cleaning task is given."""

from dataclasses import dataclass

from tercet.cleaning.roster import Roster
from tercet.knowledge.concepts import Dictionary
from tercet.knowledge.events import EventNames


@dataclass(frozen=True)
class Cleaning:
    roster: Roster
    dictionary: Dictionary
    event_names: EventNames
    zone: str | None

"""A pattern with every version that led to it, and the small YAML file that holds them."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict

from tercet.errors import InputError
from tercet.knowledge.documents import read_yaml
from tercet.knowledge.files import validated
from tercet.knowledge.review import now
from tercet.location import Location
from tercet.patterns.pattern import Condition, Pattern, number_text, ratio_of

FORMAT_VERSION = 1
RATIO_SET = "set the ratio to"
Mode = Literal["pre", "in", "post"]
"""Found in the data; edited with the ratio fitted again; edited with nothing fitted."""


@dataclass(frozen=True)
class Version:
    pattern: Pattern
    mode: Mode
    change: str
    who: str = ""
    when: str = ""
    follows: int | None = None
    """The version, from 1, that an undo goes back to."""
    count_chosen: bool = False
    """A person chose how many conditions are needed, so later edits do not fit that again."""


class _Written(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    conditions: list[str]
    matching_ratio: str

    @property
    def pattern(self) -> Pattern:
        return Pattern(
            tuple(map(Condition.parse, self.conditions)), ratio_of(self.matching_ratio, len(self.conditions))
        )


class _WrittenVersion(_Written):
    version: int
    mode: Mode
    change: str
    who: str = ""
    when: str | datetime = ""
    follows: int | None = None
    count_chosen: bool = False


class _File(_Written):
    format_version: Literal[1] = 1
    target: str = "the outcome"
    training: str = ""
    history: list[_WrittenVersion] = []


def _fields(pattern: Pattern) -> dict[str, object]:
    percent = number_text(round(100 * pattern.ratio, 9))
    return {"conditions": [str(condition) for condition in pattern.conditions], "matching_ratio": f"{percent}%"}


def _dump(content: dict[str, object], flow: bool | None) -> str:
    return yaml.dump(
        content, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True, default_flow_style=flow, width=10_000
    )


@dataclass(frozen=True)
class History:
    """Versions are only ever added: going back adds a copy of the earlier one."""

    target: str
    versions: tuple[Version, ...]
    training: str = ""
    """Stands for the set of patients that the pattern was found on."""

    @property
    def current(self) -> Version:
        return self.versions[-1]

    def adding(self, pattern: Pattern, mode: Mode, change: str, who: str, count_chosen: bool = False) -> "History":
        version = Version(pattern, mode, change, who, now(), len(self.versions), count_chosen)
        return replace(self, versions=(*self.versions, version))

    def restoring(self, number: int, who: str) -> "History":
        """Back to a version, counted from 1. This can itself be undone."""
        if not 1 <= number <= len(self.versions):
            raise InputError(f"There is no version {number}. The history runs from 1 to {len(self.versions)}.")
        earlier = self.versions[number - 1]
        return self.adding(earlier.pattern, earlier.mode, f"went back to version {number}", who, earlier.count_chosen)

    def undoing(self, who: str) -> "History":
        """One step back. Another undo goes a step further."""
        if (number := self.current.follows) is None:
            raise InputError("There is nothing to undo: this is the pattern's first version.")
        earlier = replace(self.versions[number - 1], change=f"undid, back to version {number}", who=who, when=now())
        return replace(self, versions=(*self.versions, earlier))

    def edited(self) -> dict[Mode, Pattern]:
        """The latest in-mode and post-mode patterns that stand behind the current one, itself included."""
        found: dict[Mode, Pattern] = {}
        version = self.current
        while version.mode != "pre":
            found.setdefault(version.mode, version.pattern)
            if version.follows is None:
                break
            version = self.versions[version.follows - 1]
        return dict(sorted(found.items()))

    def condition_ids(self) -> list[str]:
        """A name for each current condition, which stays when it is edited or when others come and go."""
        made: Counter[str] = Counter()
        ids: dict[Condition, str] = {}
        for version in self.versions:
            conditions = version.pattern.conditions
            replaced = [old for old in ids if old not in conditions]
            for new in conditions:
                if new in ids:
                    continue
                if old := next((old for old in replaced if old.variable == new.variable), None):
                    replaced.remove(old)
                    ids[new] = ids[old]
                else:
                    made[new.variable] += 1
                    ids[new] = f"{new.variable} #{made[new.variable]}"
            ids = {condition: ids[condition] for condition in conditions}
        return list(ids.values())

    def to_bytes(self) -> bytes:
        versions = [
            {"version": number, "mode": version.mode, "change": version.change, "who": version.who}
            | {"when": version.when, "follows": version.follows, **_fields(version.pattern)}
            | ({"count_chosen": True} if version.count_chosen else {})
            for number, version in enumerate(self.versions, 1)
        ]
        text = (
            "# A patient is positive who meets at least this ratio of the conditions. A missing value meets none.\n"
            "# You may change `conditions` and `matching_ratio` here (post-mode): nothing is then fitted again.\n"
            + _dump({"format_version": FORMAT_VERSION, "target": self.target, **_fields(self.current.pattern)}, False)
            + "\n# Tercet keeps the rest.\n"
            + _dump({"training": self.training, "history": versions}, None)
        )
        return text.encode()

    @classmethod
    def load(cls, file: Location) -> "History":
        """A change made to the file in a text editor becomes a post-mode version."""
        if not file.exists() or file.is_dir():
            raise InputError(f"There is no pattern file at {file}. `tercet pattern export STUDY` writes one.")
        content = read_yaml(file)
        if not isinstance(content, dict):
            raise InputError(f"{file} holds no pattern. It needs `conditions` and `matching_ratio`.")
        if isinstance(version := content.get("format_version"), int) and version > FORMAT_VERSION:
            raise InputError(f"{file} has format version {version}, from a later Tercet. Upgrade Tercet to read it.")
        try:
            return cls._of(validated(_File, content, "pattern"))
        except InputError as error:
            raise InputError(f"{file}: {error}") from None

    @classmethod
    def _of(cls, written: _File) -> "History":
        versions = []
        for number, old in enumerate(written.history, 1):
            if old.version != number or not (old.follows is None or 1 <= old.follows < number):
                raise InputError("`history` has lost or changed a version. Put it back, or delete the whole history.")
            chosen = old.count_chosen or old.change.startswith(RATIO_SET)  # Earlier files say so only in words.
            versions.append(Version(old.pattern, old.mode, old.change, old.who, str(old.when), old.follows, chosen))
        if not versions or versions[-1].pattern != written.pattern:
            chosen = bool(versions) and (
                versions[-1].count_chosen or versions[-1].pattern.ratio != written.pattern.ratio
            )
            follows = len(versions) or None
            versions.append(Version(written.pattern, "post", "edited in the file", "", "", follows, chosen))
        return cls(written.target, tuple(versions), written.training)

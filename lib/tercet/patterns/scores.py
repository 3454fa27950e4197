"""Published risk scores, from the files in `conf/scores`."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict

from tercet import resources
from tercet.errors import InputError
from tercet.knowledge.files import read_yaml, validated
from tercet.patterns.pattern import Condition
from tercet.patterns.variables import as_flags, as_variables, column_of, is_number
from tercet.study.section import nearest
from tercet.tabular.headers import header_key

PUBLISHED = ("mehran", "chen", "gao", "agef")


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Unit(_Entry):
    factor: float = 1
    median: tuple[float, float]


class Input(_Entry):
    aliases: tuple[str, ...] = ()
    units: dict[str, Unit] = {}
    """The score's own unit first. An input without any is yes or no."""


class Component(_Entry):
    """Points for a yes, by the first band that holds, for each `per` units, or as a quotient `over` another input."""

    input: str
    points: float | None = None
    bands: dict[str, float] = {}
    per: float | None = None
    over: str | None = None
    failing_that: "Component | None" = None
    """For rows that lack the input."""

    def lacks(self, inputs: pd.DataFrame) -> list[str]:
        absent = [name for name in (self.input, self.over) if name and name not in inputs.columns]
        return [] if self.failing_that and not self.failing_that.lacks(inputs) else absent

    def of(self, inputs: pd.DataFrame) -> pd.Series:
        values = inputs.get(self.input, pd.Series(np.nan, inputs.index))
        if self.bands:
            within = [Condition.parse(f"x {band}").met(values.to_frame("x")) for band in self.bands]
            points = values * 0 + np.select(within, list(self.bands.values()))
        elif self.over:
            divisor = inputs.get(self.over, values * np.nan)
            points = values / divisor.where(divisor > 0)
        else:
            points = values / self.per if self.per else values * self.points
        return points.fillna(self.failing_that.of(inputs)) if self.failing_that else points


@dataclass(frozen=True)
class Scored:
    """A gap is never taken for a no: a row that lacks a component has no total."""

    components: pd.DataFrame
    total: np.ndarray
    positive: np.ndarray
    """At the threshold in the score's file."""
    lacking: list[str]
    """Inputs that no row has."""


class Score(_Entry):
    name: str
    source: str
    threshold: str
    components: dict[str, Component]

    @classmethod
    def load(cls, name: str) -> "Score":
        if name not in PUBLISHED:
            raise InputError(f"There is no score '{name}'. {nearest(name, PUBLISHED)}")
        return validated(cls, read_yaml(resources.conf("scores", f"{name}.yaml")), name)

    def of(self, inputs: pd.DataFrame | Mapping[str, float | bool]) -> Scored:
        """For a frame of inputs, or one patient's, in the scores' own names and units."""
        frame = (inputs if isinstance(inputs, pd.DataFrame) else pd.DataFrame([inputs])).astype(float)
        points = pd.DataFrame({name: component.of(frame) for name, component in self.components.items()})
        total = points.sum(axis="columns", skipna=False).round(9)
        positive = Condition.parse(f"x {self.threshold}").met(total.to_frame("x"))
        lacking = [name for component in self.components.values() for name in component.lacks(frame)]
        return Scored(points, total.to_numpy(), positive, list(dict.fromkeys(lacking)))


def known_inputs(named: Mapping[str, str]) -> dict[str, Input]:
    """Every score's inputs. `named` is checked against them."""
    listed = read_yaml(resources.conf("scores", "inputs.yaml"))["inputs"]
    for name in named.keys() - listed.keys():
        raise InputError(f"`patterns.score_inputs`: no score has an input '{name}'. {nearest(name, listed)}")
    return {name: validated(Input, fields, name) for name, fields in listed.items()}


def score_inputs(
    variables: pd.DataFrame, is_training: np.ndarray, named: Mapping[str, str]
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The variables under the scores' names and in their units, and in words where each came from.

    A variable carries no unit, so the training rows' median tells which it is in; no two units' ranges overlap.
    """
    variables = as_variables(variables)
    by_key = {header_key(name): name for name in variables.columns}
    inputs, origins = {}, {}
    for name, wanted in known_inputs(named).items():
        keys = [key for key in map(header_key, (name, *wanted.aliases)) if key in by_key]
        if not (variable := named.get(name) or (by_key[keys[0]] if keys else None)):
            continue
        column = column_of(variables, variable)
        origins[name] = f"nowhere, as {variable} does not look like {' or '.join(wanted.units) or 'yes or no'}"
        if not wanted.units and (flags := as_flags(column)) is not None:
            inputs[name], origins[name] = flags, variable
        for spelling, unit in wanted.units.items():
            if is_number(column) and unit.median[0] <= column[is_training].median() <= unit.median[1]:
                inputs[name], origins[name] = (column * unit.factor).round(6), f"{variable}, read as {spelling}"
    return pd.DataFrame(inputs, variables.index), origins

"""Expressions that count in periods, which rules and inputs are written in."""

from dataclasses import dataclass

from tercet.alerts.rules import WHOLE_STAY, Measure
from tercet.days import HOUR
from tercet.expressions.tree import Ago, Apply, Concept, Constant, Each, Node, Window

INCIDENT = Concept("\0incident")
"""On the period clock, a reading at the end of each incident's period, whose value is the incident's time."""
MISSING = Constant(float("nan"))


def minus(left: Node, right: Node) -> Node:
    return Apply("-", (left, right))


@dataclass(frozen=True)
class ByPeriod:
    seconds: int
    on_clock: bool
    """Whether incidents are periods. For a task's own rows, periods are counted back from each row's time."""

    def window(self, function: str, of: Node, periods: int) -> Node:
        return Window(function, of, None if periods >= WHOLE_STAY else periods * self.seconds)

    def before(self, node: Node, periods: int) -> Node:
        return Ago(node, periods * self.seconds)

    def latest(self, vital: str) -> Node:
        """Missing where the period has no reading."""
        return self.window("last", Concept(vital), 1)

    def series(self, vital: str) -> Node:
        """What summaries are of: each period's latest value, so that a busy day counts no more than another."""
        return Each(INCIDENT, self.latest(vital)) if self.on_clock else Concept(vital)

    def hours_since(self, vital: str) -> Node:
        if not self.on_clock:
            return Window("hours_since", Concept(vital))
        when_measured = Apply("cases", (Apply("missing", (self.latest(vital),)), MISSING, INCIDENT))
        return Apply("/", (minus(INCIDENT, Each(INCIDENT, when_measured)), Constant(float(HOUR))))

    def measure(self, measure: Measure, carry_periods: int) -> Node:
        """A rule sees the period's worst reading, as a rule that runs on each reading would have."""
        vital = Concept(measure.variable)
        worst = self.window("max" if measure.kind in ("highest", "rise") else "min", vital, 1)
        if not measure.periods:
            return Apply("coalesce", (worst, self.window("last", vital, carry_periods + 1)))
        rising = measure.kind == "rise"
        earlier = self.before(
            self.window("min" if rising else "max", self.series(measure.variable), measure.periods), 1
        )
        return minus(worst, earlier) if rising else minus(earlier, worst)

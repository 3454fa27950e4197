"""What a source cannot give, going only by the names that it has.

Each answer is a set of the names that are lacking. An empty one promises nothing: the readings may never meet.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from tercet.expressions import tree
from tercet.expressions.tree import Apply, Node
from tercet.expressions.vocabulary import Vocabulary

Lack = frozenset[str]
DIAGNOSES = "diagnosis codes"
_NOTHING: Lack = frozenset()
_COMPARISONS = ("==", "!=", "<", ">", "<=", ">=")
_ALWAYS_ANSWERED = (*_COMPARISONS, "and", "or", "not", "met", "missing", "measured")
_ANY_WILL_DO = ("coalesce", "greatest", "least", "total")


def _needs_all(lacks: Iterable[Lack]) -> Lack:
    return _NOTHING.union(*lacks)


def _needs_one(lacks: Iterable[Lack]) -> Lack:
    lacks = list(lacks)
    return _needs_all(lacks) if all(lacks) else _NOTHING


def _is_missing(node: Node) -> bool:
    return isinstance(node, tree.Constant) and isinstance(node.value, float) and math.isnan(node.value)


@dataclass(frozen=True)
class Support:
    vocabulary: Vocabulary
    _for_value: dict[Node, Lack] = field(default_factory=dict)

    def for_value(self, node: Node) -> Lack:
        """The names for want of which it is always missing."""
        if node not in self._for_value:
            self._for_value[node] = self._value(node)
        return self._for_value[node]

    def for_truth(self, node: Node) -> Lack:
        """The names for want of which it is always missing or 0."""
        match node:
            case tree.Treatment(_, of) | tree.Window("count", of):
                return self.for_value(of)
            case tree.Window("min" | "max" | "first" | "last" | "sum", of) | tree.Ago(of):
                return self.for_truth(of)
            case tree.Each(of, value):
                return self.for_value(of) | self.for_truth(value)
            case tree.Diagnosed():
                return _NOTHING if self.vocabulary.data.has_diagnoses else frozenset([DIAGNOSES])
            case Apply("and", operands):
                return _needs_all(map(self.for_truth, operands))
            case tree.Pool(operands) | Apply("or" | "met" | "coalesce" | "greatest" | "total", operands):
                return _needs_one(map(self.for_truth, operands))
            case Apply(">", (left, tree.Constant(float(bound)))) if bound >= 0:
                return self.for_truth(left)
            case Apply(">=", (left, tree.Constant(float(bound)))) if bound > 0:
                return self.for_truth(left)
            case Apply(operation, operands) if operation in _COMPARISONS:
                return _needs_all(map(self.for_value, operands))
            case Apply("measured", operands):
                return _needs_one(map(self.for_value, operands))
        return self.for_value(node)

    def _value(self, node: Node) -> Lack:
        data = self.vocabulary.data
        match node:
            case tree.Concept(name):
                return _NOTHING if name in data.concepts else frozenset([name])
            case tree.Event(name):
                return _NOTHING if self.vocabulary.has_event(name) else frozenset([name])
            case tree.Covariate(name):
                return _NOTHING if name in data.covariates else frozenset([name])
            case tree.Unsupported(_, lacking):
                return frozenset(lacking)
            case tree.Window("count") | tree.Treatment() | tree.Diagnosed():
                return _NOTHING
            case Apply("cases", operands):
                return self._choices(operands)
            case Apply(operation) if operation in _ALWAYS_ANSWERED:
                return _NOTHING
            case Apply(operation, operands) if operation in _ANY_WILL_DO:
                return _needs_one(map(self.for_value, operands))
            case tree.Pool(parts):
                return _needs_one(map(self.for_value, parts))
        return _needs_all(map(self.for_value, tree.children(node)))

    def _choices(self, operands: tuple[Node, ...]) -> Lack:
        """A choice of nothing is no way to a value, and nothing follows a test for what is always missing."""
        ways = []
        for test, value in zip((*operands[:-1:2], tree.Constant(1.0)), (*operands[1::2], operands[-1]), strict=True):
            if not _is_missing(value):
                ways.append(self.for_truth(test) | self.for_value(value))
            if isinstance(test, Apply) and test.operation == "missing" and (lack := self.for_value(test.operands[0])):
                return _needs_one([*ways, lack])
        return _needs_one(ways)


def in_words(lacking: Iterable[str]) -> str:
    return ", ".join(sorted(lacking))

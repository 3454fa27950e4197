"""The review laid over the ranked triplets, so that filters and totals need no pass over all decisions."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from tercet.knowledge.review import Decision, Pair, Review
from tercet.triplets.ranking import precision_at_k
from tercet.workbench.ranked import Ranked

OPEN, ACCEPTED, REJECTED = 0, 1, 2
_CODES = {None: OPEN, True: ACCEPTED, False: REJECTED}


@dataclass(frozen=True)
class Reviewed:
    ranked: Ranked
    review: Review
    verdicts: np.ndarray
    """For each ranked triplet: `OPEN`, `ACCEPTED` or `REJECTED`."""
    unranked: frozenset[Pair]
    """The pairs that have a verdict but are not ranked now."""

    @classmethod
    def of(cls, ranked: Ranked, review: Review) -> "Reviewed":
        blank = cls(ranked, review, np.full(len(ranked.pairs), OPEN, np.int8), frozenset())
        return blank._updated(review, review.decisions.items())

    def _updated(self, review: Review, changed: Iterable[tuple[Pair, Decision]]) -> "Reviewed":
        verdicts, unranked, row_of = self.verdicts.copy(), set(self.unranked), self.ranked.row_of
        for pair, decision in changed:
            if (row := row_of.get(pair)) is not None:
                verdicts[row] = _CODES[decision.verdict]
            elif decision.verdict is None:
                unranked.discard(pair)
            else:
                unranked.add(pair)
        return Reviewed(self.ranked, review, verdicts, frozenset(unranked))

    def decision(self, pair: Pair) -> Decision:
        return self.review.decisions.get(pair) or Decision(*pair)

    def with_decisions(self, decisions: list[Decision]) -> "Reviewed":
        review = Review(dict(self.review.decisions))
        for new in decisions:
            review.decide(*new.pair, new.could_affect, new.matters, new.who, new.note, new.when)
        return self._updated(review, ((new.pair, new) for new in decisions))

    def summary(self, leaders: pa.Table) -> dict[str, Any]:
        accepted = self.ranked.table["concept"].filter(self.verdicts == ACCEPTED)
        leading = zip(leaders["event"].to_pylist(), leaders["concept"].to_pylist(), strict=True)
        verdicts = {pair: verdict for pair in leading if (verdict := self.review.verdict(*pair)) is not None}
        return {
            "triplets": len(self.verdicts),
            "decided": int(np.count_nonzero(self.verdicts != OPEN)),
            "accepted": len(accepted),
            "unranked": len(self.unranked),
            "concepts": sorted(map(self.ranked.label, accepted.unique().to_pylist()), key=str.casefold),
            "precision": precision_at_k(leaders, verdicts),
        }

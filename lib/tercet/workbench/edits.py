"""What a change carries, and the two ways in which it can be held back."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints

NEARLY_ALL = 0.95
"""A condition that holds for this share of the data tells almost nobody apart, so it is likely to be a slip."""


class Conflict(Exception):
    """An edit was made on a view that is out of date, so it was not saved."""


class Doubt(Exception):
    """An edit looks like a slip. It is saved only if it is sent again as `sure`."""


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Edit(Strict):
    """What every request that changes a file carries."""

    who: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
    sure: bool = False

    def question(self, doubts: list[str]) -> None:
        if doubts and not self.sure:
            raise Doubt(" ".join(doubts))


def share_doubts(condition: str, share: float | None, among: str) -> list[str]:
    """Questions a condition that holds for nobody or for nearly everybody."""
    if share is None or 0 < share < NEARLY_ALL:
        return []
    amount = "none" if share == 0 else "all" if share == 1 else f"{min(share, 0.99):.0%}"
    return [f"“{condition}” holds for {amount} of the {among}."]

"""The patterns method: checklists that are discovered, edited by a clinician, and only then tested."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tercet.patterns.classifier import PatternClassifier
    from tercet.patterns.scores import Score
    from tercet.patterns.stages.editing import open_editor

__all__ = ["PatternClassifier", "Score", "open_editor"]
_MODULES = {"PatternClassifier": "classifier", "Score": "scores", "open_editor": "stages.editing"}


def __getattr__(name: str) -> Any:
    """On first use, so that a command that needs no scikit-learn does not load it."""
    if name not in _MODULES:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

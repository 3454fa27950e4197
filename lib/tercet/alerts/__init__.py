"""The alerts method: a rule engine, and a model that cuts its false alerts."""

from importlib import import_module
from typing import Any

__all__ = ["RuleFile", "apply_rules"]
_MODULES = {"RuleFile": "stages.editing", "apply_rules": "spark_rules"}


def __getattr__(name: str) -> Any:
    """Imported on first use, so that a Spark task imports only the kernel that it runs."""
    if name not in _MODULES:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

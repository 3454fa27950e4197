"""Tercet turns raw hospital tables into risk models that a clinician has shaped and can read."""

from typing import TYPE_CHECKING

from tercet.exports import on_first_use

if TYPE_CHECKING:
    from tercet.api import (
        audit,
        check,
        demo,
        export,
        features,
        init,
        load_study,
        open_run,
        predict,
        run,
        validate,
        validate_sites,
    )
    from tercet.errors import InputError
    from tercet.predictors.stream import tensor_batches
    from tercet.store.run import Run

__version__ = "0.4.0"
__all__ = [
    "InputError",
    "Run",
    "audit",
    "check",
    "demo",
    "export",
    "features",
    "init",
    "load_study",
    "open_run",
    "predict",
    "run",
    "tensor_batches",
    "validate",
    "validate_sites",
]
_BELOW_THE_API = {"InputError": "errors", "Run": "store.run", "tensor_batches": "predictors.stream"}
__getattr__ = on_first_use(__name__, dict.fromkeys(__all__, "api") | _BELOW_THE_API)

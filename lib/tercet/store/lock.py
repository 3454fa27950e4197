"""One run at a time in an output folder."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager

from tercet.errors import InputError
from tercet.location import Location


@contextmanager
def locked(output: Location) -> Iterator[None]:
    """Hold the folder until the block ends or the process dies."""
    os.makedirs(output.path, exist_ok=True)
    with open((output / ".lock").path, "w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"Another run is writing to {output}. Wait for it, or choose another `output`.") from None
        yield

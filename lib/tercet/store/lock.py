"""One run at a time in an output folder. A run that died holds nothing."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import IO

from tercet.errors import InputError
from tercet.location import Location
from tercet.store import lease

_FILE = ".lock"
LOCK_NAMES = (_FILE, lease.FOLDER)


def _busy(output: Location) -> InputError:
    return InputError(f"Another run is writing to {output}. Wait for it, or choose another `output`.")


def _try_lock(file: IO[str], kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def _file_lock(output: Location) -> Iterator[None]:
    try:
        os.makedirs(output.path, exist_ok=True)
        file = open((output / _FILE).path, "a")  # noqa: SIM115
    except (PermissionError, FileExistsError, NotADirectoryError, FileNotFoundError) as error:
        raise InputError(f"{output} cannot be written to ({error.strerror}). Choose another `output`.") from None
    with file:
        if not _try_lock(file, fcntl.LOCK_EX):
            time.sleep(0.2)  # `is_locked` holds the file for an instant.
            if not _try_lock(file, fcntl.LOCK_EX):
                raise _busy(output)
        yield


def locked(output: Location) -> AbstractContextManager[None]:
    """Hold the folder until the block ends or the process dies."""
    return _file_lock(output) if output.is_local else lease.held(output, _busy(output))


def is_locked(output: Location) -> bool:
    """Whether a run seems to be writing there now."""
    if not output.is_local:
        return lease.is_held(output)
    if not (output / _FILE).exists():
        return False
    with open((output / _FILE).path) as file:
        return not _try_lock(file, fcntl.LOCK_SH)

"""Downloading the open data sets from their publisher, PhysioNet."""

import logging
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tercet.errors import InputError
from tercet.location import Location
from tercet.study.section import nearest
from tercet.tabular.streams import is_compressed, open_bytes

PUBLISHER = "https://physionet.org/files"
CHECKSUMS = "SHA256SUMS.txt"
_ODBL = "Open Data Commons Open Database License 1.0"
_WANTED = (".csv", ".csv.gz", ".parquet", ".json", ".txt", ".tar.gz")
_LISTED = re.compile(r"([0-9a-f]{64}) [ *]?(?:\./)?(.+)")
_SAFE_PATH = re.compile(r"\w[\w.-]*(/\w[\w.-]*)*")
_TIMEOUT_SECONDS = 60
_RETRIES = 5
_BUSY = (429, *range(500, 600))
_BACKOFF_SECONDS = 1.0
"""The waits double from this, unless the server's Retry-After says how long."""


@dataclass(frozen=True)
class DataSet:
    """An open data set, and the source kind that reads it."""

    kind: str
    folder: str
    licence: str
    files: tuple[str, ...] = ()
    """By default, the tables in the publisher's list of checksums."""


DATA_SETS = {
    "mimic3-demo": DataSet("mimic3", "mimiciii-demo/1.4", _ODBL),
    "mimic4-demo": DataSet("mimic4", "mimic-iv-demo/2.2", _ODBL),
    "meds-demo": DataSet("meds", "mimic-iv-demo-meds/0.0.1", _ODBL),
    "eicu-demo": DataSet("eicu", "eicu-crd-demo/2.0.1", _ODBL),
    "physionet2012": DataSet(
        "physionet2012",
        "challenge-2012/1.0.0",
        "Open Data Commons Attribution License 1.0",
        tuple(name for letter in "abc" for name in (f"set-{letter}.tar.gz", f"Outcomes-{letter}.txt")),
    ),
}


@dataclass(frozen=True)
class Fetched:
    data_set: DataSet
    files: int
    verified: int
    """How many matched a published checksum. The others have none."""


class _NotFound(InputError):
    pass


@contextmanager
def _quiet() -> Iterator[None]:
    import pooch

    logger = pooch.get_logger()
    level = logger.level
    logger.setLevel(logging.WARNING)
    try:
        yield
    finally:
        logger.setLevel(level)


def _stream(url: str, file: str, _: object) -> None:
    """A downloader for pooch, whose own does not ask a busy server again."""
    from requests import Session
    from requests.adapters import HTTPAdapter, Retry

    retry = Retry(_RETRIES, connect=0, status_forcelist=_BUSY, backoff_factor=_BACKOFF_SECONDS, raise_on_status=False)
    with Session() as session, open(file, "wb") as target:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retry))
        response = session.get(url, stream=True, timeout=_TIMEOUT_SECONDS)
        response.raise_for_status()
        target.writelines(response.iter_content(1 << 20))


def _download(url: str, target: Path, checksum: str | None) -> None:
    """A file that is already there and matches is kept. A download gets its name only once it is whole."""
    import pooch
    from requests import HTTPError, RequestException

    try:
        with _quiet():
            pooch.retrieve(url, checksum, target.name, target.parent, downloader=_stream)
    except HTTPError as error:
        status = error.response.status_code if error.response is not None else None
        fault = _NotFound if status == 404 else InputError
        raise fault(
            f"{url} answered with HTTP status {status}. Try again later, or name a mirror with --from."
        ) from None
    except RequestException as error:
        raise InputError(
            f"{url} could not be downloaded ({type(error).__name__}). Check the network and HTTPS_PROXY, "
            "or name a mirror with --from. Finished files are kept."
        ) from None
    except ValueError:
        raise InputError(f"{url} does not match its published checksum, so it was not kept. Try again.") from None


def _checksums(base: str, data_set: DataSet) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            _download(f"{base}/{CHECKSUMS}", Path(scratch, CHECKSUMS), None)
        except _NotFound:
            if data_set.files:
                return {}
            raise
        lines = Path(scratch, CHECKSUMS).read_text(encoding="utf-8", errors="replace").splitlines()
    listed = {found[2]: found[1] for found in map(_LISTED.fullmatch, lines) if found}
    return {name: digest for name, digest in listed.items() if _SAFE_PATH.fullmatch(name) and name.endswith(_WANTED)}


def _prove_whole(file: Path) -> None:
    """An archive carries a checksum of its own."""
    try:
        with open_bytes(Location.of(file)) as read:
            while read(1 << 20):
                pass
    except InputError:
        file.unlink()
        raise


def fetch_data(
    name: str, folder: Path, base_url: str = PUBLISHER, on_file: Callable[[str, int, int], None] | None = None
) -> Fetched:
    """Download a data set into a folder. `on_file` is told each file's name, position and the number of files."""
    if name not in DATA_SETS:
        raise InputError(f"'{name}' is not a data set that can be fetched. {nearest(name, DATA_SETS)}")
    if not base_url.startswith(("https://", "http://")):
        raise InputError("--from must be an http or https URL.")
    data_set = DATA_SETS[name]
    base = f"{base_url.rstrip('/')}/{data_set.folder}"
    checksums = _checksums(base, data_set)
    files = data_set.files or tuple(checksums)
    if not files:
        raise InputError(f"{base}/{CHECKSUMS} lists no tables. A proxy may have answered in the publisher's place.")
    for position, file in enumerate(files):
        if on_file:
            on_file(file, position, len(files))
        _download(f"{base}/{file}", folder / file, checksums.get(file))
        if file not in checksums and is_compressed(Location.of(folder / file)):
            _prove_whole(folder / file)
    return Fetched(data_set, len(files), sum(file in checksums for file in files))

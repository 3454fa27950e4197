"""Which patient a row belongs to, and which stay it is in."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import decode, run_bounds, timed_key, to_seconds
from tercet.cleaning.stays import first_stays
from tercet.errors import InputError
from tercet.location import Location
from tercet.sources.id_index import IdIndex, id_hashes

_ROWS_PER_TEXT = 16
"""With more rows than this for each text, a dictionary is too small a part of them to be worth trimming."""
_INDEX_ARRAYS = 6
_SALTS = (0, 1)
"""Among ten million ids, two share a hash by chance once in 300,000 times. Under both salts, they are the same id."""


def _positions(rows: pa.Table, column: str, among: IdIndex) -> np.ndarray:
    return among.find(rows[column]) if column in rows.column_names else np.full(len(rows), -1, np.int32)


def _patients(stays: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """Each stay's patient as a position, and which stays are their patient's first."""
    first = first_stays(stays)
    return (np.cumsum(first) - 1).astype(np.int32), first


def _hashed(stays: pa.Table, salt: int) -> tuple[np.ndarray, ...]:
    """The hashes of the patients and of the stays, which stays are their patient's first, and the patients' buckets."""
    first = first_stays(stays)
    patients = id_hashes(stays["patient_id"].filter(first), salt)
    return patients, id_hashes(stays["stay_id"], salt), first, stays["bucket"].to_numpy()[first]


@lru_cache(maxsize=_INDEX_ARRAYS)
def _mapped_copy(file: Location) -> np.ndarray:
    """Of a file on another store. The copy has no name, so it goes with the next index or with this process."""
    with tempfile.NamedTemporaryFile() as copy:
        copy.write(file.read_bytes())
        copy.flush()
        return np.load(copy.name, mmap_mode="r")


def _mapped(file: Location) -> np.ndarray:
    return np.asarray(np.load(file.path, mmap_mode="r") if file.is_local else _mapped_copy(file))


def _without_unused_texts(rows: pa.Table) -> pa.Table:
    """A slice keeps its columns' whole dictionaries, which could be far larger than its rows."""
    for position, column in enumerate(rows.columns):
        if pa.types.is_dictionary(column.type) and len(column.chunk(0).dictionary) > len(rows) // _ROWS_PER_TEXT:
            whole = column.combine_chunks()
            trimmed = decode(whole.indices.fill_null(-1).to_numpy(), whole.dictionary)
            rows = rows.set_column(position, rows.column_names[position], trimmed)
    return rows


@dataclass(frozen=True)
class StayIndex:
    """The ids of all patients and stays, by which the tasks that read a source send each row to its bucket."""

    patients: IdIndex
    stays: IdIndex
    patient: np.ndarray
    """Of each stay."""
    bucket: np.ndarray
    """Of each patient."""

    @classmethod
    def of(cls, stays: pa.Table) -> "StayIndex":
        """From stays that are ordered by patient and start, and have a `bucket`."""
        ids = stays.select(["patient_id", "stay_id", "bucket"])
        return cls.of_buckets(lambda: [ids.take(np.argsort(ids["bucket"].to_numpy(), kind="stable"))])

    @classmethod
    def of_buckets(cls, read: Callable[[], Iterable[pa.Table]]) -> "StayIndex":
        """From such stays in order of bucket, which `read` gives some whole buckets at a time."""
        for salt in _SALTS:
            patients, stays, first, bucket = map(
                np.concatenate, zip(*(_hashed(own, salt) for own in read()), strict=True)
            )
            indexes = IdIndex.of_hashes(patients, salt), IdIndex.of_hashes(stays, salt)
            if not any(len(index.tied) for index in indexes):
                smallest = bucket.astype(np.min_scalar_type(bucket.max(initial=0)))
                return cls(*indexes, np.cumsum(first, dtype=np.int32) - np.int32(1), smallest)
        raise InputError("Stays with the same stay_id differ in 'patient_id'. Give each stay one row and its own id.")

    def open(self) -> "StayIndex":
        """As for an `IndexOnDisk`."""
        return self

    @property
    def arrays(self) -> list[np.ndarray]:
        ids = (array for own in (self.patients, self.stays) for array in (own.hashes, own.positions))
        return [*ids, self.patient, self.bucket]

    def identify(self, rows: pa.Table) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each row's patient and named stay, or -1, and whether the two contradict each other."""
        patient, stay = _positions(rows, "patient_id", self.patients), _positions(rows, "stay_id", self.stays)
        owner = np.where(stay >= 0, self.patient[stay], patient)
        named = rows["patient_id"].is_valid().to_numpy() if "patient_id" in rows.column_names else False
        return owner, stay, named & (owner != patient)

    def by_bucket(self, rows: pa.Table, chosen: np.ndarray) -> Iterator[tuple[int, pa.Table]]:
        """The chosen rows of each bucket, with `patient` and `stay` as positions in its `BucketStays`."""
        bucket = self.bucket[rows["patient"].to_numpy()[chosen]]
        order = np.argsort(bucket, kind="stable")
        rows, bucket = rows.take(chosen[order]), bucket[order]
        for first, length in zip(*run_bounds(bucket), strict=True):
            own = rows.slice(first, length)
            first_patient = np.int32(np.searchsorted(self.bucket, bucket[first]))
            first_stay = np.int32(np.searchsorted(self.patient, first_patient))
            patient = own["patient"].to_numpy() - first_patient
            stay = np.maximum(own["stay"].to_numpy() - first_stay, -1)
            own = (
                own.drop_columns(["patient", "stay"]).append_column("patient", [patient]).append_column("stay", [stay])
            )
            yield int(bucket[first]), _without_unused_texts(own)


@dataclass(frozen=True)
class IndexOnDisk:
    """A large index that tasks map into memory, so that it is neither sent to each nor held by each."""

    files: list[Location]
    salts: tuple[int, int]

    @classmethod
    def of(cls, index: StayIndex, folder: Location) -> "IndexOnDisk":
        files = [folder / f"{position}.npy" for position in range(len(index.arrays))]
        for file, array in zip(files, index.arrays, strict=True):
            with file.create() as stream:
                np.save(stream, array, allow_pickle=False)
        return cls(files, (index.patients.salt, index.stays.salt))

    def open(self) -> StayIndex:
        try:
            arrays = list(map(_mapped, self.files))
        except FileNotFoundError:
            raise InputError(
                "An executor cannot see the driver's files. On a cluster, `output` must be on storage that all "
                "machines share, such as s3a://."
            ) from None
        return StayIndex(IdIndex(self.salts[0], *arrays[:2]), IdIndex(self.salts[1], *arrays[2:4]), *arrays[4:])


@dataclass(frozen=True)
class BucketStays:
    """One bucket's patients and stays. Its raw rows refer to both by position."""

    patient_ids: pa.Array
    is_training: np.ndarray
    stay_ids: pa.Array
    patient: np.ndarray
    start: np.ndarray
    end: np.ndarray

    @classmethod
    def of(cls, stays: pa.Table) -> "BucketStays":
        """From the bucket's stays, ordered by patient and start."""
        patient, first = _patients(stays)
        return cls(
            stays["patient_id"].filter(first).combine_chunks(),
            pc.equal(stays["split"], "train").to_numpy()[first],
            stays["stay_id"].combine_chunks(),
            patient,
            to_seconds(stays["start"]),
            to_seconds(stays["end"]),
        )

    def place(self, patient: np.ndarray, named: np.ndarray, time: np.ndarray) -> np.ndarray:
        """The stay that each row is in, or -1. Where stays overlap: the one that it names, else the later one."""
        key = timed_key(patient, time)
        stay = np.searchsorted(timed_key(self.patient, self.start), key, "right") - 1
        latest_end = np.maximum.accumulate(timed_key(self.patient, self.end))
        covered = (stay >= 0) & (latest_end[stay] >= key)
        stay[~covered] = -1
        # A covered row whose latest stay has ended is in an earlier, longer one.
        astray = np.flatnonzero(covered & (self.end[stay] < time))
        while len(astray):
            stay[astray] -= 1
            astray = astray[self.end[stay[astray]] < time[astray]]
        other = np.flatnonzero((named >= 0) & (named != stay))
        other = other[(self.start[named[other]] <= time[other]) & (time[other] <= self.end[named[other]])]
        stay[other] = named[other]
        return stay

    def count_with_rows(self, patient: np.ndarray, time: np.ndarray, placed: np.ndarray) -> int:
        """How many stays have a row between their start and end, even one that was placed in an overlapping stay."""
        empty = np.flatnonzero(np.bincount(placed + 1, minlength=len(self.patient) + 1)[1:] == 0)
        if not len(empty):
            return len(self.patient)
        theirs = np.isin(patient, self.patient[empty])
        key = np.sort(timed_key(patient[theirs], time[theirs]))
        first = np.searchsorted(key, timed_key(self.patient[empty], self.start[empty]))
        last = np.searchsorted(key, timed_key(self.patient[empty], self.end[empty]), "right")
        return len(self.patient) - int((first == last).sum())

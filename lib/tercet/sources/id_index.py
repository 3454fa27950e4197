"""Finding ids among millions."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import ranges, run_heads

_IDS_AT_ONCE = 1 << 16


def id_hashes(column: pa.Array | pa.ChunkedArray, salt: int) -> np.ndarray:
    """The sum of an id's bytes, each times the random 64-bit number of its place."""
    ids = pa.chunked_array(column).cast(pa.string()).combine_chunks()
    hashes = np.zeros(len(ids), np.uint64)
    for first in range(0, len(ids), _IDS_AT_ONCE):
        own = ids.slice(first, _IDS_AT_ONCE)
        offsets = np.frombuffer(own.buffers()[1], np.int32, len(own) + 1, own.offset * 4)
        letters = np.frombuffer(own.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[-1]]
        starts, lengths = offsets[:-1] - offsets[0], np.diff(offsets)
        weights = np.random.PCG64(salt).random_raw(lengths.max())
        terms = (letters + np.uint64(1)) * weights[ranges(np.zeros_like(starts), lengths)]
        totals = np.concatenate([np.zeros(1, np.uint64), np.cumsum(terms)])
        hashes[first : first + len(own)] = totals[starts + lengths] - totals[starts]
    return hashes


@dataclass(frozen=True)
class IdIndex:
    """Finds the positions of ids, in 12 bytes an id however long they are, and with no table to build for each batch.

    No two known ids share a hash. An unknown id has one chance in 10^12 of matching one of ten million.
    """

    salt: int
    hashes: np.ndarray
    """In order."""
    positions: np.ndarray

    @classmethod
    def of_hashes(cls, hashes: np.ndarray, salt: int) -> "IdIndex":
        order = np.argsort(hashes, kind="stable").astype(np.int32)
        return cls(salt, hashes[order], order)

    @classmethod
    def of(cls, ids: pa.ChunkedArray, salt: int = 0) -> "IdIndex":
        index = cls.of_hashes(id_hashes(ids, salt), salt)
        one, other = (ids.take(index.positions[index.tied - step]) for step in (0, 1))
        return index if one.equals(other) else cls.of(ids, salt + 1)

    @property
    def tied(self) -> np.ndarray:
        """The places of the hashes that are equal to the one before."""
        return np.flatnonzero(~run_heads(self.hashes))

    def find(self, column: pa.Array | pa.ChunkedArray) -> np.ndarray:
        """The position of each row's id, or -1."""
        if not len(self.hashes):
            return np.full(len(column), -1, np.int32)
        ids = pc.dictionary_encode(pa.chunked_array(column).cast(pa.string())).combine_chunks()
        wanted = id_hashes(pc.utf8_trim_whitespace(ids.dictionary), self.salt)
        nearest = np.minimum(np.searchsorted(self.hashes, wanted), len(self.hashes) - 1)
        found = np.append(np.where(self.hashes[nearest] == wanted, self.positions[nearest], -1), -1).astype(np.int32)
        return found[ids.indices.fill_null(-1).to_numpy()]

"""The split into training and test patients."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import each_text, to_seconds
from tercet.cleaning.stays import first_stays
from tercet.errors import InputError
from tercet.store.workers import Outputs, Results, join_results
from tercet.study.cohort import SplitSettings
from tercet.study.section import nearest
from tercet.tabular.times import parse_times

SUMS = {"sites": ("site",), "split counts": ("what",)}


def hashed_share(patient_ids: Iterable[str], seed: int) -> np.ndarray:
    """A number in [0, 1) for each patient that depends on nothing but the id and the seed."""
    digests = (hashlib.blake2b(f"{seed}:{patient}".encode(), digest_size=6).digest() for patient in patient_ids)
    return np.fromiter(map(int.from_bytes, digests), np.float64) / 2**48


def _sites(stays: pa.Table) -> pa.Table:
    known = stays["site"].cast(pa.string()).drop_null() if "site" in stays.column_names else pa.array([], pa.string())
    return pa.Table.from_struct_array(pc.value_counts(known)).rename_columns(["site", "stays"])


def stays_by_site(stays: pa.Table) -> dict[str, int]:
    """The number of stays at each site, of which there must be two or more."""
    return _two_or_more(_sites(stays))


def _two_or_more(sites: pa.Table) -> dict[str, int]:
    counts = {row["site"]: row["stays"] for row in sites.to_pylist()}
    if len(counts) < 2:
        raise InputError(
            f"Holding out a site needs stays at two sites or more, and these have {'one' if counts else 'none'}. "
            "Give the stays a `site` column, or split by `hash`."
        )
    return counts


def _test_sites(counts: dict[str, int], settings: SplitSettings, seed: int) -> list[str]:
    for site in settings.test_sites:
        if site not in counts:
            raise InputError(f"split.test_sites: no stay is at the site '{site}'. {nearest(site, sorted(counts))}")
    if set(settings.test_sites) == set(counts):
        raise InputError("split.test_sites names every site, which leaves none to train on. Take one out.")
    if settings.test_sites or not settings.test_fraction:
        return list(settings.test_sites)
    drawn = [site for _, site in sorted(zip(hashed_share(counts, seed), counts, strict=True))]
    shares = np.cumsum([counts[site] for site in drawn[:-1]]) / sum(counts.values())
    return drawn[: np.abs(shares - settings.test_fraction).argmin() + 1]


def needs_survey(settings: SplitSettings) -> bool:
    """Whether a patient's side depends on the other patients."""
    return settings.by == "site" or (settings.by == "date" and not settings.test_from)


def survey_for_split(settings: SplitSettings, stays: pa.Table) -> Outputs:
    """What `Split.of` needs of some patients' ordered stays."""
    if settings.by == "site":
        yield "sites", _sites(stays)
    elif needs_survey(settings):
        yield "first starts", pa.table({"seconds": to_seconds(stays["start"])[first_stays(stays)]})


@dataclass(frozen=True)
class Split:
    """Puts any patient on a side, by that patient's own stays."""

    settings: SplitSettings
    seed: int
    test_sites: tuple[str, ...] = ()
    test_from: int | None = None

    @classmethod
    def of(cls, settings: SplitSettings, seed: int, zone: str | None, survey: Results) -> "Split":
        if settings.by == "site":
            return cls(settings, seed, test_sites=tuple(_test_sites(_two_or_more(survey["sites"]), settings, seed)))
        if settings.by != "date":
            return cls(settings, seed)
        if settings.test_from:
            return cls(settings, seed, test_from=parse_times(pa.array([settings.test_from]), None, zone).seconds[0])
        began = survey["first starts"]["seconds"].to_numpy()
        return cls(settings, seed, test_from=np.quantile(began, 1 - settings.test_fraction, method="inverted_cdf") + 1)

    def _by_site(self, stays: pa.Table, patient: np.ndarray) -> tuple[np.ndarray, dict[str, int]]:
        """A patient with any stay at a test site is a test patient, so that nothing is learned from those sites."""
        is_there = pc.is_in(stays["site"].cast(pa.string()), pa.array(self.test_sites, pa.string())).to_numpy()
        is_test = np.bincount(patient, is_there) > 0
        return is_test, {"elsewhere": (is_test[patient] & ~is_there).sum()}

    def _by_hash(self, stays: pa.Table, first: np.ndarray, patient: np.ndarray) -> tuple[np.ndarray, dict[str, int]]:
        """Under `auto`, a side that the source gives goes first."""
        is_test = hashed_share(each_text(stays["patient_id"].filter(first)), self.seed) < self.settings.test_fraction
        if self.settings.by != "auto":
            return is_test, {}
        trains, tests = (
            np.bincount(patient, pc.equal(stays["split"].cast(pa.string()), side).fill_null(False).to_numpy()) > 0
            for side in ("train", "test")
        )
        counts = {"both": (trains & tests).sum(), "given": (trains | tests).sum(), "neither": (~trains & ~tests).sum()}
        return tests | (is_test & ~trains), counts

    def sides(self, stays: pa.Table) -> tuple[pa.Array, pa.Table]:
        """`train` or `test` for each of some patients' ordered stays, and their `split counts`."""
        first = first_stays(stays)
        patient = np.cumsum(first) - 1
        if self.settings.by == "site":
            is_test, counts = self._by_site(stays, patient)
        elif self.test_from is not None:
            is_test, counts = to_seconds(stays["start"])[first] >= self.test_from, {}
        else:
            is_test, counts = self._by_hash(stays, first, patient)
        counted = pa.table({"what": pa.array(counts, pa.string()), "count": pa.array(counts.values(), pa.int64())})
        return pa.array(["train", "test"]).take(is_test[patient].astype(np.int8)), counted

    def notes(self, counted: pa.Table) -> list[str]:
        """From all patients' `split counts`. Raises `InputError` where the source's own split contradicts itself."""
        counts, notes = {row["what"]: row["count"] for row in counted.to_pylist()}, []
        if both := counts.get("both"):
            raise InputError(
                f"The source's `split` puts {both:,} patients in both train and test. "
                "Give all of a patient's stays one side, or set `split.by: hash`."
            )
        if counts.get("given") and (neither := counts["neither"]):
            notes.append(f"The source's split leaves out {neither:,} patients, who were split by a hash of their id.")
        if self.test_sites and not self.settings.test_sites:
            notes.append(f"The test sites, drawn at random: {', '.join(sorted(self.test_sites))}.")
        if elsewhere := counts.get("elsewhere"):
            notes.append(
                f"{elsewhere:,} stays at other sites are test stays, as their patients were also at a test site."
            )
        return notes


def split_stays(stays: pa.Table, settings: SplitSettings, seed: int, zone: str | None) -> tuple[pa.Array, list[str]]:
    """`train` or `test` for each of all the ordered stays, and notes."""
    split = Split.of(settings, seed, zone, join_results(survey_for_split(settings, stays)))
    sides, counted = split.sides(stays)
    return sides, split.notes(counted)

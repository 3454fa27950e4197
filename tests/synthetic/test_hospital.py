import pytest

from support.studies import run_study
from tercet.knowledge.review import read_decisions
from tercet.location import Location
from tercet.resources import conf
from tercet.synthetic.hospital import planted, write_hospital

TRUTH = planted()


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hospital")
    assert write_hospital(folder / "data") == TRUTH
    return run_study(folder, {"source": {"kind": "mimic3", "path": "data"}}, "triplets")


def test_the_seed_decides_the_bytes(tmp_path):
    def written(name, seed):
        write_hospital(tmp_path / name, stays=12, seed=seed)
        return {file.name: file.read_bytes() for file in (tmp_path / name).iterdir()}

    assert written("a", 1) == written("b", 1) != written("c", 2)


def test_cleaning_arrives_at_the_planted_names(run):
    assert set(run.read("events")["name"].to_pylist()) == set(TRUTH.events)
    found = set(run.read("concepts")["concept"].to_pylist())
    assert {concept for concept in found if not concept.startswith("venous_")} == set(TRUTH.concepts)
    assert len(TRUTH.concepts) >= 42


def test_the_files_are_messy_in_the_ways_of_real_ones(run):
    assert set(run.read("row_counts")["reason"].to_pylist()) >= {
        *("not a number", "outside the plausible range", "not in the dictionary", "repeat of another row"),
        *("marked as an error", "rewritten", "base solution", "flush or carrier fluid"),
    }


def test_outcome_linked_triplets_lead_the_mi_ranking(run):
    top = run.read("triplets").sort_by([("mi_score", "descending")]).slice(0, len(TRUTH.outcome_linked)).to_pylist()
    assert {(row["event"], row["concept"]) for row in top} == set(TRUTH.outcome_linked)


def test_the_example_review_covers_the_hospital():
    decisions = {decision.pair: decision for decision in read_decisions(Location.of(conf("reviews", "asthma.csv")))}
    events, concepts = map(set, zip(*(pair for pair, decision in decisions.items() if decision.verdict), strict=True))
    assert (len(events), len(concepts)) == (28, 11)
    assert events <= set(TRUTH.events) - set(TRUTH.decoys) and concepts <= set(TRUTH.concepts)
    assert all(decisions[pair].could_affect for pair in TRUTH.effects)
    assert {decision.who for decision in decisions.values()} == {"model-labelled"}

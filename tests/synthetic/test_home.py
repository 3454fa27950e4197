import pandas as pd
import pytest

from tercet.synthetic.home import write_home_monitoring


def test_the_cohort_has_the_size_and_prevalence_of_a_real_clinic(tmp_path):
    write_home_monitoring(tmp_path)
    labels = pd.read_csv(tmp_path / "adjudication.csv")
    assert labels.patient_id.nunique() == 342
    assert len(labels) == pytest.approx(64_000, rel=0.03)
    assert (labels.label == 0).sum() / labels.label.sum() == pytest.approx(10, abs=0.7)


def test_the_seed_decides_every_file(tmp_path):
    for name, seed in (("a", 0), ("b", 0), ("c", 1)):
        write_home_monitoring(tmp_path / name, patients=5, seed=seed)
    first, again, other = ({f.name: f.read_bytes() for f in (tmp_path / name).iterdir()} for name in "abc")
    assert first == again != other

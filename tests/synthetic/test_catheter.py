import pytest

from tercet.synthetic.catheter import catheter_patients


def test_the_margins_are_the_papers():
    rows = catheter_patients().query("excluded == ''")
    first, later = rows.iloc[:1791], rows.iloc[1791:]
    assert len(later) == 769 and first.time.max() < later.time.min()
    assert [(part.aki_stage > 0).sum() for part in (first, later)] == [149, 40]
    assert (first.male.sum(), later.male.sum(), first.diabetes.sum(), later.hypertension.sum()) == (1189, 516, 783, 553)
    assert [first.age.mean(), first.age.std()] == pytest.approx([64.37, 11.07], abs=0.05)
    assert [later.contrast_volume.mean(), later.contrast_volume.std()] == pytest.approx([124.46, 63.90], abs=0.05)
    assert rows.contrast_volume.min() > 0 and rows.egfr.min() > 5 and rows.lvef.between(10, 95).all()


def test_a_seed_gives_the_same_patients():
    assert catheter_patients(1).equals(catheter_patients(1)) and not catheter_patients(1).equals(catheter_patients(2))

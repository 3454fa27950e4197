import pytest
import yaml

from support.monitoring import home_study
from support.studies import run_study
from tercet.alerts.stages.editing import RuleFile, StaleRules, TrainingIncidents
from tercet.errors import InputError
from tercet.study.load import parse_study


@pytest.fixture
def settings(tmp_path):
    return home_study(tmp_path, patients=12)


def key_of(file, rule):
    return next(threshold.key for threshold in file.thresholds if threshold.rule == rule)


def test_a_tried_threshold_has_the_effect_that_the_next_run_finds(tmp_path, settings):
    study = parse_study(settings, tmp_path)
    training, file = TrainingIncidents.read(run_study(tmp_path, settings, "incidents"), study), RuleFile.of(study)
    values = {key_of(file, "Fast weight gain"): 1.25, key_of(file, "Low blood pressure"): 100}
    before, after = training.effect(file.rules), training.effect(file.changed(values))
    assert after.alerts > before.alerts
    assert after.calls.sensitivity > before.calls.sensitivity

    file.save(values, "A. Nurse", file.version)
    rows = run_study(tmp_path, settings, "incidents").read("incidents").to_pandas()
    own = rows[rows.split == "train"]
    assert len(own) < len(rows)
    assert (after.incidents, after.alerts, after.calls.tp) == (
        len(own),
        own.rule_alert.sum(),
        own.label[own.rule_alert].sum(),
    )


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_saving_keeps_comments_and_says_who_and_when(tmp_path, settings, newline):
    path = tmp_path / "rules.yaml"
    path.write_bytes(path.read_bytes().replace(b"\n", newline))
    original, file = path.read_bytes().splitlines(True), RuleFile.of(parse_study(settings, tmp_path))
    for who, value in (("first", 95), ('é"\nrules: []', 85.5)):
        file = file.save({key_of(file, "Low blood pressure"): value}, who, file.version)
        assert yaml.safe_load(path.read_bytes())["edited_by"] == who
    changed = [line for line in path.read_bytes().splitlines(True) if line not in original]
    assert [line.split()[0] for line in changed] == [b"edited_by:", b"edited_at:", b"when:"]
    assert b'below: "85.5 mmHg"' in changed[2]


def test_a_stale_or_impossible_edit_writes_nothing(tmp_path, settings):
    file = RuleFile.of(parse_study(settings, tmp_path))
    key = key_of(file, "Low blood pressure")
    saved = file.save({key: 95}, "one tab", file.version)
    with pytest.raises(StaleRules):
        file.save({key: 80}, "another", file.version)
    with pytest.raises(InputError, match="outside what"):
        saved.save({key: 900}, "one tab", saved.version)
    assert (tmp_path / "rules.yaml").read_bytes() == saved.content


def test_a_threshold_shared_by_an_anchor_is_not_changed_twice_in_silence(tmp_path, settings):
    text = (
        "rules:\n- {name: a, level: 4, when: &c {variable: heart_rate, above: 90}}\n- {name: b, level: 5, when: *c}\n"
    )
    (tmp_path / "rules.yaml").write_text(text)
    file = RuleFile.of(parse_study(settings, tmp_path))
    with pytest.raises(InputError, match="anchor"):
        file.save({key_of(file, "a"): 100}, "someone", file.version)

"""A fault in the input or the settings gives exit status 2 and one line that names it."""

import pytest
import yaml

from support.inline import InlineWorkers
from support.studies import small_study
from tercet import api
from tercet.cli.main import main


@pytest.fixture
def refusal(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(api, "workers_for", lambda *_: InlineWorkers())

    def refuse(settings, *arguments):
        (tmp_path / "study.yaml").write_text(yaml.safe_dump(settings))
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments or ("run", tmp_path)])
        (line,) = capsys.readouterr().err.splitlines()
        assert ended.value.code == 2
        return line

    return refuse


def edit(file, old, new):
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.parametrize("command", ["run", "check"])
def test_a_missing_file_and_a_missing_column(tmp_path, refusal, command):
    settings = small_study(tmp_path)
    edit(tmp_path / "measurements.csv", ",value", ",colour")
    assert "measurements.csv" in (line := refusal(settings, command, tmp_path))
    assert "value" in line
    (tmp_path / "stays.csv").unlink()
    assert "stays.csv" in refusal(settings, command, tmp_path)


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ({"cohort": {"min_huors": 1}}, "in `cohort`, unknown setting 'min_huors'. Did you mean 'min_hours'?"),
        ({"tripplets": {}}, "Did you mean 'triplets'?"),
        ({"triplets": {"min_count": "many"}}, "in `triplets.min_count`, it should be a valid integer"),
        (
            {"cohort": {"min_hours": 1000}},
            'none is left after the rule "Lasts 1000 h or more". Check `cohort.min_hours`',
        ),
        ({"format_version": 2}, "Upgrade Tercet"),
        ({"tensors": {"concepts": ["markr"]}}, "Did you mean 'marker'?"),
        ({"tensors": {"subset": "labs+demo+events"}}, "accepts none"),
    ],
)
def test_settings(tmp_path, refusal, more, said):
    assert said in refusal(small_study(tmp_path) | more)


def test_training_data_with_one_class(tmp_path, refusal):
    settings = small_study(tmp_path)
    edit(tmp_path / "stays.csv", ":00,1,", ":00,0,")
    assert "Every training stay has outcome 0" in refusal(settings)


def test_ids_that_match_no_stay(tmp_path, refusal):
    settings = small_study(tmp_path)
    edit(tmp_path / "measurements.csv", "\np", "\nP-")
    assert "No row of measurements.csv could be used" in refusal(settings)


def test_an_unknown_stage_and_a_study_that_has_not_run(tmp_path, refusal):
    settings = small_study(tmp_path)
    assert "Did you mean 'tensors'?" in refusal(settings, "run", tmp_path, "--until", "tensor")
    assert "no finished run" in refusal(settings, "export", tmp_path, "cohort", "--to", tmp_path / "x.csv")


def test_init_and_demo_overwrite_nothing(tmp_path, refusal):
    settings = small_study(tmp_path)
    assert "already exists" in refusal(settings, "init", "tables", tmp_path, "--dir", tmp_path)
    assert "already holds other files" in refusal(settings, "demo", "--dir", tmp_path)

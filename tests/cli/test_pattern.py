import pytest

from tercet.cli.main import main
from tercet.synthetic.catheter import catheter_patients

STUDY = """\
method: patterns
patterns:
  table: {file: cohort.csv, ignore: [aki_stage, excluded, time]}
  search: {pin: [age <= 58.5], per_variable: 1, max_conditions: 6}
  learners: false
"""


def test_a_checklist_is_edited_in_and_post_mode_and_then_evaluated(tmp_path, capsys, monkeypatch):
    def tercet(*arguments, status=0):
        with pytest.raises(SystemExit) as stopped:
            main(list(arguments))
        said = capsys.readouterr()
        assert stopped.value.code == status, said.err
        return said.out + said.err

    monkeypatch.chdir(tmp_path)
    rows = catheter_patients()
    rows.assign(outcome=rows.aki_stage > 0).to_csv("cohort.csv", index=False)
    (tmp_path / "study.yaml").write_text(STUDY)
    assert "tercet run" in tercet("pattern", "show", ".", status=2)
    tercet("run", ".", "--until", "discover")
    assert "diabetes: no, yes" in tercet("pattern", "variables", ".")

    said = tercet("pattern", "change", ".", "age > 58.5", "--who", "a clinician")
    assert "Version 2, in-mode" in said and "Training: AUC" in said and "Test" not in said
    assert "Training" not in tercet("pattern", "change", ".", "age > 70", "--post")
    assert "Did you mean 'age'" in tercet("pattern", "add", ".", "aeg > 70", status=2)
    assert "age > 58.5" in tercet("pattern", "undo", ".")
    assert "changed age <= 58.5 to age > 58.5" in tercet("pattern", "history", ".")

    tercet("pattern", "export", ".", "--to", "shared.yaml")
    assert "exists" in tercet("pattern", "export", ".", "--to", "shared.yaml", status=2)
    assert "post-mode" in tercet("pattern", "remove", "shared.yaml", "age")
    assert "at least 1 of" in tercet("pattern", "ratio", "shared.yaml", "10%")

    assert "Test: AUC" in tercet("pattern", "evaluate", ".")
    assert "age <= 58.5" in tercet("pattern", "reset", ".")

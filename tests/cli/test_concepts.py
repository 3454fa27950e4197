import yaml
from typer.testing import CliRunner

from support.wards import reading, tables
from tercet import api
from tercet.cli.main import app


def test_pasting_the_snippet_maps_the_names(tmp_path, inline, monkeypatch):
    monkeypatch.setattr(api, "workers_for", lambda *_: inline)
    readings = [reading(hours, "Creatnine", 1) for hours in range(3)] + [reading(1, "[bold]Xylose", 2)]
    study = tmp_path / "study.yaml"
    study.write_text(yaml.safe_dump({"source": tables(tmp_path, readings)}))

    def concepts():
        return CliRunner().invoke(app, ["concepts", str(study)], catch_exceptions=False).output

    shown = concepts()
    assert shown.index("Creatnine *") < shown.index("[bold]Xylose *")
    assert "creatinine" not in api.open_run(study).read("concepts")["concept"].to_pylist()

    study.write_text(study.read_text() + shown[shown.index("# Matched") :])
    assert "Creatnine" not in concepts()
    assert "creatinine" in api.open_run(study).read("concepts")["concept"].to_pylist()

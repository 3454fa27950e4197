import yaml
from typer.testing import CliRunner

from support.wards import event, reading, tables
from tercet import api
from tercet.cli.main import app


def write_study(folder, readings, events=()):
    study = folder / "study.yaml"
    study.write_text(yaml.safe_dump({"source": tables(folder, readings, events)}))
    return study


def concepts(study):
    return CliRunner().invoke(app, ["concepts", str(study)], catch_exceptions=False).output


def line_with(text, shown):
    return " ".join(next(line for line in shown.splitlines() if text in line).split())


def test_pasting_the_snippet_maps_the_names(tmp_path):
    readings = [reading(hours, "Creatnine", 1) for hours in range(3)] + [reading(1, "[bold]Xylose", 2)]
    study = write_study(tmp_path, readings)
    shown = concepts(study)
    assert shown.index("Creatnine *") < shown.index("[bold]Xylose *")
    assert "creatinine" not in api.open_run(study).read("concepts")["concept"].to_pylist()

    study.write_text(study.read_text() + shown[shown.index("# Likely") :])
    assert line_with("Creatnine", concepts(study)) == "3 Creatnine creatinine named in the study"
    assert "creatinine" in api.open_run(study).read("concepts")["concept"].to_pylist()


def test_it_says_why_names_were_mapped_or_not_and_lists_unknown_drugs(tmp_path):
    names = {"POTASSIUM, SERUM": "mEq/L", "8867-4": "/min", "Troponin": "ng/mL"}
    readings = [reading(1, name, 4, unit=unit) for name, unit in names.items()]
    orders = [event(1, name, kind="drug") for name in ("Furosemide 40 mg", "Study drug X")]
    shown = concepts(write_study(tmp_path, readings, orders))
    assert line_with("POTASSIUM", shown).endswith("potassium name, specimen and unit agree")
    assert line_with("8867-4", shown).endswith("heart_rate LOINC 8867-4 and unit agree")
    assert "troponin_i, troponin_t" in line_with("Troponin *", shown)
    assert shown.index("Drugs that were not recognised (1)") < shown.index("study drug x")

from support.inline import InlineWorkers
from support.studies import run_study, write_tables
from tercet.cleaning.learned import learned_from
from tercet.knowledge.concepts import Dictionary
from tercet.knowledge.events import EventNames
from tercet.pipeline.load import load_with
from tercet.pipeline.runner import run_stages
from tercet.study.load import parse_study


def source(folder, **times):
    span = {"start": "2020-01-01 00:00", "end": "2020-02-01 00:00", "outcome": 0}
    stays = [{"stay_id": side, "patient_id": side, "split": side, **span} for side in ("train", "test")]
    rows = [{"patient_id": side, "time": time, "name": "marker", "value": 1} for side in times for time in times[side]]
    return {"source": write_tables(folder, stays=stays, measurements=rows)}


def test_training_rows_alone_decide_and_a_model_carries_the_decision_to_new_data(tmp_path):
    midnights = [f"2020-01-{day:02} 00:00:00" for day in range(1, 11)]
    run = run_study(tmp_path, source(tmp_path, train=midnights, test=["2020-01-02 08:30:00"]), "load")
    assert run.read("measurements")["date_only"].to_pylist() == [False] + [True] * 10

    learned = learned_from(run.read("learned"))
    saved = {"dictionary": Dictionary.load().to_dict(), "event_names": EventNames.load().to_dict(), "learned": learned}
    new = parse_study(source(tmp_path / "new", test=midnights[:1]), tmp_path / "new")
    (row,) = run_stages(new, [load_with(saved)], InlineWorkers()).read("measurements").to_pylist()
    assert (row["date_only"], row["time"].isoformat()) == (True, "2020-01-01T23:59:59+00:00")


def test_a_few_midnights_are_times(tmp_path):
    run = run_study(tmp_path, source(tmp_path, train=["2020-01-02 00:00:00", "2020-01-03 00:00:00"]), "load")
    assert run.read("measurements")["date_only"].to_pylist() == [False, False]

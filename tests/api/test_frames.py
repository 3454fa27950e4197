"""pandas, Arrow and Spark frames as tables, and as what comes back."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from deltalake import DeltaTable

import tercet
from support.small_study import content
from tercet import InputError

START, HOUR = pd.Timestamp("2020-01-01"), pd.Timedelta(hours=1)
CLEAN = ("stays", "measurements", "events")
PEAK = {"peak": "max(marker, 24h)"}


def peak(frames, patient, time):
    readings = frames["measurements"].query("name == 'marker' and patient_id == @patient")
    return readings.value[readings.time.between(time - 24 * HOUR, time, "left")].max()


class Ran(list):
    """The stages that were out of date."""

    started = list.append

    def __bool__(self):
        return True

    def finished(self, stage, seconds):
        pass


def test_frames_give_the_tables_of_their_files(study, folder, tmp_path):
    source = {"kind": "tables", **{name: str(folder / f"{name}.csv") for name in CLEAN}}
    from_files = tercet.run({**study, "source": source, "output": str(tmp_path)}, until="load")
    assert content(tercet.open_run(study), CLEAN) == content(from_files, CLEAN)


def test_a_study_runs_again_only_when_a_frame_has_changed(frames, tmp_path):
    stays = frames["stays"].copy()
    study = {"source": {"kind": "tables", **frames, "stays": stays}, "output": str(tmp_path)}
    tercet.run(study, until="read")
    tercet.run(study, until="read", progress=(ran := Ran()))
    assert ran == []
    stays.loc[0, "age"] += 1
    tercet.run(study, until="read", progress=ran)
    assert ran == ["read"]


def test_a_frame_may_have_an_index_its_own_headers_and_words_among_numbers(frames, tmp_path):
    readings = pd.DataFrame({"mrn": "p0", "time": START + HOUR, "name": ["sodium", "glucose"], "value": [140, "<40"]})
    source = {"kind": "tables", "stays": pa.table(frames["stays"][:1])}
    source["measurements"] = {"table": readings.set_index("mrn"), "columns": {"patient_id": "mrn"}}
    run = tercet.run({"source": source, "output": str(tmp_path), "split": {"test_fraction": 0}}, until="load")
    assert sorted(run.read("measurements")["value"].to_pylist()) == [40, 140]


def test_a_frame_in_place_of_a_folder_is_refused(frames):
    with pytest.raises(InputError, match=r"`source\.path` cannot be a frame"):
        tercet.load_study({"source": {"kind": "mimic4", "path": frames["stays"]}})


def test_scores_come_back_as_a_frame_and_frames_are_validated(study, frames, folder, tmp_path):
    scored = tercet.predict(study, frames)
    tercet.predict(study, folder, tmp_path / "risks.parquet")
    risks = scored.scores.set_index("stay_id").probability
    assert scored.stays == len(risks) == 60
    assert risks.equals(pd.read_parquet(tmp_path / "risks.parquet").set_index("stay_id").probability)
    tested = tercet.open_run(study).read("predictions").to_pandas().set_index("stay_id").probability
    np.testing.assert_allclose(risks[tested.index], tested)

    held_out = {**frames, "stays": frames["stays"][frames["stays"].stay_id.isin(tested.index)]}
    there = tercet.validate(study, held_out, tmp_path / "there").metrics, tercet.open_run(study).read("model_metrics")
    assert len({table.to_pandas().set_index("metric").value["auroc"] for table in there}) == 1


def test_many_scores_are_merged_in_several_commits(study, frames, tmp_path, monkeypatch):
    monkeypatch.setattr("tercet.warehouse.scores._ROWS_PER_COMMIT", 1)
    assert tercet.predict(study, frames, tmp_path / "daily").stays == 60
    table = DeltaTable(tmp_path / "daily")
    assert table.count() == 60 and [commit["operation"] for commit in table.history()].count("MERGE") == 2


def test_features_keep_every_row_and_leave_the_last_run(study, frames):
    times = [START + hours * HOUR for hours in (30, 30, 0, 7, 80, 7)]
    rows = pd.DataFrame({"patient_id": ["p3", "p3", "p1", "p2", "p0", "nobody"], "time": times, "label": "mine"})
    rows.index, before = [9, 9, 7, 5, 3, 1], tercet.open_run(study)
    with pytest.warns(UserWarning, match="Rows whose stay or patient the source lacks: 1"):
        found = tercet.features(study, rows, PEAK)
    expected = [peak(frames, row.patient_id, row.time) for row in rows.itertuples()]
    pd.testing.assert_frame_equal(found, rows.assign(peak=expected))
    assert tercet.open_run(study) == before

    by_stay = tercet.features(
        study, pa.table({"stay_id": ["s3"], "time": ["2020-01-02 06:00"]}), progress=(ran := Ran())
    )
    assert by_stay.column_names == ["stay_id", "time", "peak", "doses"]
    assert by_stay["peak"].to_pylist() == expected[:1] and ran == ["features"]
    assert list(tercet.features(study, rows[:0], PEAK)) == list(found)


def test_rows_with_no_zone_are_not_taken_for_utc_beside_a_source_with_one(frames, tmp_path):
    def in_tokyo(frame):
        return frame.assign(**{name: frame[name].dt.tz_localize("Asia/Tokyo") for name in frame.select_dtypes("M8")})

    source = {"kind": "tables", **{name: in_tokyo(frame) for name, frame in frames.items()}}
    study = {"source": source, "output": str(tmp_path), "spark": {"buckets": 1}}
    rows, hours = pd.DataFrame({"stay_id": ["s1"], "time": START + 7 * HOUR}), {"hours": "hours_in_stay"}
    with pytest.raises(InputError, match=r"`rows` has times without\. Set source\.timezone"):
        tercet.features(study, rows, hours)
    assert tercet.features(study, in_tokyo(rows), hours).hours[0] == 7
    source["timezone"] = "Asia/Tokyo"
    assert tercet.features(study, rows, hours).hours[0] == 7


def test_the_times_of_a_run_can_be_asked_about(study):
    found = tercet.open_run(study).read("features").to_pandas()
    assert tercet.features(study, found[["stay_id", "time"]], PEAK).peak.equals(found.peak)


def test_features_without_names_are_refused(study):
    with pytest.raises(InputError, match="Name some features"):
        tercet.features(study, pd.DataFrame({"stay_id": ["s1"], "time": START}), ["sofa"])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (pd.DataFrame({"stay_id": ["s1"]}), "The frame `rows` needs the columns `time`"),
        (pd.DataFrame({"stay_id": ["s1"], "time": START, "Peak": 1}), "already has a column 'Peak'"),
        (pd.DataFrame({"stay_id": ["s1"], "time": pd.NaT}), "in row 1 below the header, `time` is not"),
        (pd.DataFrame({"stay_id": ["s1"], "patient_id": "p2", "time": START}), "the stay is another patient's"),
        (pd.DataFrame({"stay_id": ["s1"], "time": START.tz_localize("Asia/Tokyo")}), "`rows` has times with a zone"),
        (pd.DataFrame({"stay_id": [1], "time": START}), "None of the 1 rows names a stay"),
        ([("s1", START)], "are a list"),
    ],
)
def test_faulty_rows_are_refused(study, rows, message):
    with pytest.raises(InputError, match=message):
        tercet.features(study, rows, PEAK)


@pytest.mark.parametrize(
    ("altered", "message"),
    [
        (lambda frames: frames["stays"], "Say which table each frame is"),
        (lambda frames: {**frames, "measurement": None}, "Did you mean 'measurements'"),
        (lambda frames: {**frames, "events": None}, "1 under `source.events`, and the new data 0"),
        (lambda frames: {**frames, "task": frames["stays"]}, "sets its own times"),
        (lambda frames: {**frames, "events": frames["stays"]}, "The frame `events` has no column 'time'"),
    ],
)
def test_faulty_new_data_is_refused(study, frames, altered, message):
    with pytest.raises(InputError, match=message):
        tercet.predict(study, altered(frames))


def test_spark_frames_in_and_out(study, frames, spark):
    from pyspark.sql import functions

    on_spark = {name: spark.createDataFrame(frame) for name, frame in frames.items()}
    expected = tercet.predict(study, frames).scores.set_index("stay_id").probability
    scores = tercet.predict(study, on_spark).scores
    assert {row.stay_id: row.probability for row in scores.collect()} == expected.to_dict()

    asked = [(None, "p3", 30), (None, "p3", 30), ("s2", None, 7), ("s0", "p0", 200), (None, "nobody", 7)]
    rows = spark.createDataFrame(asked, "stay_id string, patient_id string, `hours.in` long")
    rows = rows.withColumn("time", functions.timestamp_seconds(START.timestamp() + 3600 * rows["`hours.in`"]))
    with pytest.warns(UserWarning, match="the source lacks"):
        found = tercet.features(study, rows, PEAK)
    assert found.columns == [*rows.columns, "peak"]
    p3, p2 = peak(frames, "p3", START + 30 * HOUR), peak(frames, "p2", START + 7 * HOUR)
    assert sorted((str(row.stay_id), row[2], row.peak) for row in found.collect()) == [
        ("None", 7, None),
        ("None", 30, p3),
        ("None", 30, p3),
        ("s0", 200, None),
        ("s2", 7, p2),
    ]


def test_timestamps_of_a_session_in_another_zone_need_the_studys_zone(study, spark):
    session = spark.newSession()
    session.conf.set("spark.sql.session.timeZone", "America/New_York")
    with pytest.raises(InputError, match=r"Set source\.timezone"):
        tercet.features(study, session.sql("SELECT 's1' stay_id, timestamp '2020-01-01 06:00' time"), PEAK)

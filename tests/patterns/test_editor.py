import numpy as np
import pandas as pd
import pytest

from tercet.errors import InputError
from tercet.location import Location
from tercet.patterns.editor import EditConflict, Editor
from tercet.patterns.history import History, Version
from tercet.patterns.pattern import Pattern
from tercet.patterns.training import Training
from tercet.patterns.variables import as_variables

FOUND = Pattern.at_least(1, ["age <= 58.5", "lvef <= 45", "urgent = yes"])


@pytest.fixture
def reopen(tmp_path):
    """Cases meet all of: old, a weak heart, urgent."""
    random = np.random.default_rng(0)
    columns = {
        "age": random.integers(40, 90, 500),
        "lvef": random.integers(25, 65, 500),
        "urgent": random.random(500) < 0.6,
    }
    outcome = ((columns["age"] > 58) & (columns["lvef"] <= 45) & columns["urgent"]).astype(int)
    rows = Location.of(tmp_path / "rows.parquet")
    Training(as_variables(pd.DataFrame(columns)), outcome).save(rows)
    found = History("AKI", (Version(FOUND, "pre", "discovered"),))
    return lambda: Editor(Location.of(tmp_path / "pattern.yaml"), found, Training.load(rows), who="first")


def test_in_mode_refits_the_ratio_and_post_mode_does_not(reopen):
    editor = reopen()
    editor.change("age > 58.5")
    assert editor.pattern.needed == 3 and editor.assess().figures["g_mean"] == 1
    editor = reopen()
    editor.change("age > 58.5", post=True)
    assert (editor.pattern.ratio, editor.history.current.mode) == (FOUND.ratio, "post")


def test_a_condition_is_named_by_number_text_or_variable(reopen):
    for which in (2, "2", "lvef", "lvef≤45.0"):
        editor = reopen()
        editor.remove(which)
        assert [condition.variable for condition in editor.pattern.conditions] == ["age", "urgent"]


def test_a_variable_alone_is_added_at_its_best_cut(reopen):
    editor = reopen()
    editor.remove("age")
    editor.add("age")
    assert editor.pattern.conditions[-1].operator == ">" and editor.assess().figures["g_mean"] > 0.98


def test_undo_walks_back_across_saves_and_loses_no_version(reopen):
    editor = reopen()
    editor.change("age > 58.5")
    in_mode = editor.pattern
    editor.change("age > 70", post=True)
    assert editor.history.edited() == {"in": in_mode, "post": editor.pattern}
    for expected in (in_mode, FOUND):
        editor.undo()
        editor.save()
        editor = reopen()
        assert editor.pattern == expected
    assert editor.history.edited() == {}
    with pytest.raises(InputError, match="nothing to undo"):
        editor.undo()
    editor.restore(3)
    assert str(editor.pattern.conditions[0]) == "age > 70" and len(editor.history.versions) == 6
    assert all(version.who == "first" and version.when.endswith("Z") for version in editor.history.versions[1:])


def test_two_editors_cannot_overwrite_each_other(reopen):
    first, second = reopen(), reopen()
    first.remove("age")
    first.save()
    second.remove("lvef")
    with pytest.raises(EditConflict):
        second.save()
    assert reopen().pattern == first.pattern


@pytest.mark.parametrize(
    "saved_as", [lambda text: text.encode(), lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")]
)
def test_an_edit_in_the_file_is_a_post_mode_version_that_can_be_undone(reopen, tmp_path, saved_as):
    reopen().save()
    file = tmp_path / "pattern.yaml"
    file.write_bytes(saved_as(file.read_text().replace("age <= 58.5", "age ≥ 70", 1).replace("33%", "2 of 3", 1)))
    editor = Editor(Location.of(file))
    assert editor.pattern == Pattern.at_least(2, ["age >= 70", "lvef <= 45", "urgent = yes"])
    assert editor.history.current.mode == "post"
    editor.undo()
    assert editor.pattern == FOUND


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda editor: editor.add("aeg > 1"), "Did you mean 'age'"),
        (lambda editor: editor.add("lvef <= 45"), "twice"),
        (lambda editor: editor.add("age = old"), "holds numbers"),
        (lambda editor: editor.add("urgent > 0"), "holds categories"),
        (lambda editor: editor.remove(4), "names no condition"),
        (lambda editor: editor.set_ratio("120%"), "at most 100%"),
        (lambda editor: editor.restore(9), "no version 9"),
    ],
)
def test_a_faulty_edit_changes_nothing(reopen, edit, message):
    editor = reopen()
    with pytest.raises(InputError, match=message):
        edit(editor)
    assert len(editor.history.versions) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format_version: 2\nrules: []", "later Tercet"),
        ("", "holds no pattern"),
        ("conditions: [age > 1]", "matching_ratio"),
        ("conditions: []\nmatching_ratio: 50%", "from 1 to 50 conditions"),
        ("conditions: [age over 70]\nmatching_ratio: 50%", "age over 70"),
    ],
)
def test_a_faulty_file_is_named(tmp_path, text, message):
    (tmp_path / "p.yaml").write_text(text)
    with pytest.raises(InputError, match=f"p.yaml.*{message}"):
        History.load(Location.of(tmp_path / "p.yaml"))

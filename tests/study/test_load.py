import pytest

from tercet.errors import InputError
from tercet.study.load import load_study

STUDY = "source:\n  kind: mimic3\n  path: données\ncohort:\n  min_hours: 24\n"


def loaded(folder, content):
    (folder / "study.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_study(folder)


@pytest.mark.parametrize(
    "content",
    [
        STUDY.encode("utf-8-sig"),
        STUDY.encode("utf-16"),
        STUDY.replace("\n", "\r\n"),
        f"# My study\n\n{STUDY}\n\ntriplets:\n  # min_count: 3\nconcepts:\n",
        STUDY.replace("24", '"24"'),
        STUDY.replace("24", "024"),
    ],
)
def test_ways_of_saving_give_the_same_study(tmp_path, content):
    folder = tmp_path / "my study"
    folder.mkdir()
    study = loaded(folder, content)
    assert study == loaded(folder, STUDY)
    assert (study.source.path, study.output, study.bins.file) == tuple(
        str(folder / name) for name in ("données", "out", "bins.yaml")
    )


LAUGHS = "a0: &a0 [x, x, x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}, *a{n}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (STUDY.encode("cp1252"), "not UTF-8"),
        (STUDY + "cohort:\n  min_age: 18\n", "line 6: 'cohort' is given twice"),
        (STUDY.replace("  min", "\tmin"), "Indent with spaces"),
        (STUDY.replace("données", '"C:\\Users\\data"'), "single quotes"),
        (STUDY.replace("24", "24,5"), "cohort.min_hours"),
        (STUDY.replace("cohort", "Cohort"), "Did you mean 'cohort'"),
        (STUDY + "split: {by: date, test_from: 03/04/2020}", "split.test_from"),
        (STUDY + "title: !!python/object/apply:os.getcwd []", "line 6"),
        ("", "holds no settings"),
        ("output: out", "`source` is missing"),
        (STUDY + "#" * 1_000_000, "larger than the limit"),
        ("a: " + "[" * 5000, "nested more than 20"),
        (LAUGHS, "expands to more"),
        ("a: &a [*a]", "expands to more"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_fault_is_named(tmp_path, content, said):
    with pytest.raises(InputError, match=said):
        loaded(tmp_path, content)

import csv
import gzip
import io
import random
import zipfile

import pytest

from tercet import limits
from tercet.errors import InputError
from tercet.location import Location
from tercet.tabular import BadCut, Dialect, delimited, open_table

CLEAN = [{"id": "007", "name": "NA"}, {"id": "-9007199254740993", "name": "é, b"}, {"id": "3", "name": None}]


@pytest.fixture
def opened(tmp_path):
    def open_content(content, name="labs.csv", required=("id", "name"), **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return open_table(Location.of(tmp_path / name), required, **options)

    return open_content


def rows_of(pieces):
    return [list(row.values()) for piece in pieces for batch in piece.batches() for row in batch.to_pylist()]


@pytest.mark.parametrize(
    "content",
    [
        'id,name\n007,NA\n-9007199254740993,"é, b"\n3,\n',
        '\ufeff"id","name"\r\n"007","NA"\r\n"-9007199254740993","é, b"\r\n"3",""',
        'id,name\r007,NA\r-9007199254740993,"é, b"\r3,\r',
        "sep=;\nid;name\n007;NA\n-9007199254740993;é, b\n3;\n",
        "x\t NAME \tI D\n1\tNA\t007\n1\té, b\t-9007199254740993\n1\t\t3\n",
        'Labs, by id\n\n"A title\non two lines"\nid|name\n007|NA\n\n|\n  \n-9007199254740993|é, b\n3|\n\n\x1a',
        'Labs,,,\n,,,\n,id,name,\n0,007,NA,\n,,,\n1,-9007199254740993,"é, b",\n2,3,,\n',
    ],
)
def test_ways_to_save_one_table(opened, content):
    assert opened(content).read().to_pylist() == CLEAN


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_an_encoding_is_declared_and_never_guessed(opened, encoding):
    content = "id\tname\n007\tNA\n-9007199254740993\té, b\n3\t\n".encode(encoding)
    assert opened(content, dialect=Dialect(encoding)).read().to_pylist() == CLEAN
    with pytest.raises(InputError, match=r"labs\.csv is not text in the encoding utf-8.*source\.encoding"):
        opened(content).read()


def test_packed_files(opened):
    content = 'id,name\n007,NA\n-9007199254740993,"é, b"\n3,\n'.encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("labs.csv", content)
        archive.writestr("__MACOSX/._labs.csv", "x")
    assert opened(packed.getvalue(), "labs.csv.zip").read().to_pylist() == CLEAN
    assert opened(gzip.compress(content[:20]) + gzip.compress(content[20:]), "a.csv.gz").read().to_pylist() == CLEAN


def test_absent_optional_columns_are_null_and_others_can_be_kept(opened):
    table = opened("ID,Name,Na+\n1,a,140\n", optional=["unit"], others=True)
    assert table.read().to_pylist() == [{"id": "1", "name": "a", "unit": None, "Na+": "140"}]
    assert table.has("name") and not table.has("unit")
    assert opened("id,name").read().to_pydict() == {"id": [], "name": []}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\n1,a\n\n98765,b,c\n3,d\n", "line 4 has 3 fields where the header has 2"),
        ('id,name\r\n1,"a\r\nb"\r\n98765\r\n', "line 4 has 1 fields"),
        ('id,name\n1,a\n98765,"b\n3,c\n', "line 3 opens a quote that is never closed"),
        ('id,name\n1,a\n"98765,b\n3,c\n', "line 3 opens a quote"),
        ('id,name\n1,a\n2,"b\n98765,c\n4,"d\n', "line 3 opens a quote that is not closed at the end of a field"),
        ("id,nmae\n98765,a\n", "no column 'name'.*Its columns are: id, nmae"),
        ("98765,a\n2,b\n", "no header row"),
        ("id,name,name\n1,a,b\n", "more than one column called 'name'"),
        ("\n\n", "is empty"),
    ],
)
def test_faults_name_the_file_and_show_no_row(opened, content, message):
    with pytest.raises(InputError, match=rf"labs\.csv.*{message}") as caught:
        opened(content).read()
    assert "98765" not in str(caught.value)


@pytest.mark.parametrize("keep", [5, 2_000, -4])
def test_a_truncated_gzip_is_refused(opened, keep):
    content = gzip.compress(b"id,name\n" + b"".join(b"%d,a\n" % row for row in range(5_000)))
    with pytest.raises(InputError, match=r"labs\.csv\.gz is cut short"):
        opened(content[:keep], "labs.csv.gz").read()


def test_limits(opened):
    with pytest.raises(InputError, match="column 'name' is longer than the limit"):
        opened("id,name\n1," + "x" * (limits.FIELD_BYTES + 1)).read()
    with pytest.raises(InputError, match="line 2 starts a row longer than the limit"):
        opened('id,name\n1,"' + "x\n" * 5 * limits.FIELD_BYTES).read()
    with pytest.raises(InputError, match="unpacks to more than 500 times"):
        opened(gzip.compress(b"id,name\n" + b"\n" * 20_000_000), "labs.csv.gz").read()


@pytest.mark.parametrize("seed", range(40))
def test_blocks_and_cuts_never_change_the_rows(opened, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(delimited, "BLOCK_BYTES", chance.choice([23, 200, 5_000]))
    awkward = ['"', '""', "\n", "\r\n", ",", "\\", "é", "\n1,a\n2,b\n3,c\n4,d\n"][: chance.choice([2, 5, 8])]
    rows = [[str(row), "a" + "".join(chance.choices(awkward, k=chance.choice([0, 0, 0, 0, 3])))] for row in range(120)]
    text = io.StringIO()
    csv.writer(text, lineterminator=chance.choice(["\n", "\r\n"])).writerows([["id", "name"], *rows])
    pieces = opened(text.getvalue()).pieces(150)
    assert len(pieces) > 1
    try:
        found = rows_of(pieces)
    except BadCut:
        assert "\n" in awkward
        found = rows_of({piece.whole() for piece in pieces})
    assert found == rows


def test_a_cut_inside_a_quoted_field_that_looks_like_rows_is_caught(opened):
    note = "\n".join(f"{row},b" for row in range(200))
    pieces = opened(f'id,name\n1,"{note}"\n2,c\n').pieces(300)
    with pytest.raises(BadCut):
        rows_of(pieces[:1])
    assert rows_of([pieces[-1].whole()]) == [["1", note], ["2", "c"]]


def test_a_quote_inside_an_unquoted_field_is_text(opened, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 16)
    pieces = opened('id,name\n1,5" needle\n2,"a\nlong, long\nnote"\n3,c\n').pieces()
    assert rows_of(pieces) == [["1", '5" needle'], ["2", "a\nlong, long\nnote"], ["3", "c"]]


def test_batches_are_bounded(opened, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 1_000)
    content = b"id,name\n" + b"".join(b"%07d,a\n" % row for row in range(3_000))
    (piece,) = opened(gzip.compress(content), "labs.csv.gz").pieces()
    sizes = [len(batch) for batch in piece.batches(2_000)]
    assert sum(sizes) == 3_000 and max(sizes) <= 300


@pytest.mark.parametrize(("encoding", "bad"), [("utf-8", b"\xb5"), ("cp1252", b"\x81")])
@pytest.mark.parametrize("sound_rows", [1, 300_000])
def test_a_bad_byte_is_reported_with_its_line(tmp_path, encoding, bad, sound_rows):
    (tmp_path / "labs.csv").write_bytes(
        b"a,b\r\n" + "1,µg\r\n".encode(encoding) * sound_rows + b"2," + bad + b"\r\n3,4"
    )
    with pytest.raises(InputError, match=f"line {sound_rows + 2:,}\\."):
        open_table(Location.of(tmp_path / "labs.csv"), ["a", "b"], dialect=Dialect(encoding)).read()

"""`pinfold map`."""

import contextlib
import json
import os
import pty
import subprocess
import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pinfold.cli import main
from pinfold.tables.files import csv_files

RULES = """
from datetime import date
from decimal import Decimal
from typing import NamedTuple

class Quote(NamedTuple):
    price: float
    note: str

def total(price, qty): return price * qty
def label(zip, qty): return f"{zip}/{qty + 1}"
def quote(row): return Quote(row.price * 2, "=A1" if row.qty > 5 else "-3")
def exact(price: Decimal, day: date): return price * day.day
def late(n): return None if n < 3000 else n if n < 6000 else n / 2
def width(row): return len(row)
def ratio(qty): return 14 // (qty - 7)
def spin(qty):
    while True: pass
"""

CLEAN = 'name,price,qty,zip\n"Smith, Jo",1.50,2,02134\nMüller,1234.25,7,10001\n'
TOTALS = 'name,price,qty,zip,total\n"Smith, Jo",1.50,2,02134,3.0\nMüller,1234.25,7,10001,8639.75\n'


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Gives the status, and then the output's text or else the complaint."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PINFOLD_TRACEBACK", "1")
    Path("rules.py").write_text(RULES)

    def run(function, content, *options, data="in.csv", out="out.csv"):
        if content is not None:
            Path(data).write_bytes(content.encode() if isinstance(content, str) else content)
        status = main(["map", f"rules.py:{function}", data, "-o", out, *options])
        assert not list(tmp_path.glob(".*"))
        return status, capsys.readouterr().err if status else Path(out).read_bytes().decode(errors="replace")

    return run


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\n\n,,,\n  \n"),
        "Orders of 2024\n\n" + CLEAN,
        "Orders,2024,,\n,,,\n" + CLEAN,
        CLEAN.replace("\n", ",\n"),
        'name;price;qty;zip\nSmith, Jo;1.50;2;02134\n"Müller";1234.25;7;10001\n',
        "sep=|\nname|price|qty|zip\nSmith, Jo|1.50|2|02134\nMüller|1234.25|7|10001\n",
        "name\tprice\tqty\tzip\nSmith, Jo\t1.50\t2\t02134\nMüller\t1234.25\t7\t10001\n",
        'name, price, qty, zip\n"Smith, Jo", 1.50, 2, 02134\nMüller, 1234.25, 7, 10001\n',
    ],
)
def test_a_csv_file_as_people_save_it(run, content):
    assert run("total", content) == (0, TOTALS)


def test_data_that_looks_like_a_header_is_data(run):
    assert run("width", "a,b\n1,x\n2,row\n") == (0, "a,b,width\n1,x,2\n2,row,2\n")


def test_decimal_commas_and_other_encodings(run):
    assert run("total", "price;qty\n1,5;2\n3;1\n") == (0, 'price,qty,total\n"1,5",2,3.0\n3,1,3.0\n')
    assert run("total", "price;qty\n1,234;2\n", "--decimal", ",")[1].endswith(",2.468\n")
    for encoding in ("cp1252", "utf-16"):
        assert "--encoding" in run("total", CLEAN.encode(encoding))[1]
        assert run("total", None, "--encoding", encoding) == (0, TOTALS)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header"),
        ("prise,qty\n1,2\n", "did you mean 'prise'"),
        ("price,qty\n1,2\n1,2,3\n1,2\n", "3 cells where the header has 2: '1,2,3'"),
        ("price,qty\n1,2\n$3,2\n", "'price' looks like numbers, but row 1 has '$3'"),
        ("price;qty\n1.234;2\n", "--decimal"),
        ('price,qty,note\n1,2,"open\n3,4,x\n', "never closed"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(run, content, cause):
    status, complaint = run("total", content)
    assert status == 2 and cause in complaint and not Path("out.csv").exists()


def test_columns_keep_their_values_in_typed_formats(run):
    content = (
        "zip,qty,id,mark,day,fine\n02134,1,12345678901234567890,NA,2024-02-29,0.12345678901234567890\n9,2,1,3,,1\n"
    )
    assert run("label", content, out="out.parquet")[0] == 0
    assert pq.read_table("out.parquet").to_pydict() == {
        "zip": ["02134", "9"],
        "qty": [1, 2],
        "id": ["12345678901234567890", "1"],
        "mark": ["NA", "3"],
        "day": [date(2024, 2, 29), None],
        "fine": ["0.12345678901234567890", "1"],
        "label": ["02134/2", "9/3"],
    }


def test_types_are_judged_by_the_whole_file(run, monkeypatch):
    monkeypatch.setattr(csv_files, "_BLOCK_SIZE", 4096)
    assert run("label", "zip,qty\n" + "7,1\n" * 5000 + "07,1.5\n")[1].endswith("7,1,7/2.0\n07,1.5,07/2.5\n")
    assert run("late", "n\n" + "".join(f"{n}\n" for n in range(9000)), out="out.parquet")[0] == 0
    expected = [None] * 3000 + list(range(3000, 6000)) + [n / 2 for n in range(6000, 9000)]
    assert pq.read_table("out.parquet")["late"].to_pylist() == expected


def test_annotations_say_how_to_read_text(run):
    assert run("exact", "price,day\n0.10,2024-01-03\n")[1].endswith(",0.30\n")
    assert run("exact", '{"price": 0.1, "day": "2024-01-03"}', data="in.jsonl")[1].endswith(",0.3\n")
    assert "row 1 has '2023-02-29'" in run("exact", "price,day\n1,2024-02-29\n1,2023-02-29\n")[1]
    assert run("label", "zip,qty\n1,1\n2,1\n3a,1\n", "--text", "zip")[1].endswith("3a/2\n")


def test_a_struct_becomes_columns_and_its_text_stays_text(run):
    content = "price,qty\n1.5,2\n2.5,7\n"
    assert run("quote", content) == (0, "price,qty,quote_price,note\n1.5,2,3.0,-3\n2.5,7,5.0,'=A1\n")
    assert run("quote", content, "--keep-formulas")[1].endswith(",=A1\n")


def test_json_lines_pass_through_as_they_are(run):
    lines = '{"price": 1.50, "qty": 2, "id": 123456789012345678901}', '{"qty": 1, "price": 2, "id": "2024-01-01"}'
    content = "\ufeff" + "\r\n\r\n".join(lines)
    expected = f'{lines[0][:-1]}, "total": 3.0}}\n{lines[1][:-1]}, "total": 2.0}}\n'
    assert run("total", content, data="in.jsonl", out="out.jsonl") == (0, expected)
    assert run("total", None, data="in.jsonl")[1].endswith("2,123456789012345678901,3.0\n2.0,1,2024-01-01,2.0\n")
    assert "line 2 is not a JSON object" in run("total", "{}\n[1]\n", data="in.jsonl")[1]


def test_parquet_is_never_too_deep_to_read(run):
    def nested(depth):
        return f'{{"qty": 1, "price": 2, "deep": {"[" * depth}1{"]" * depth}}}'

    assert run("total", nested(48), data="in.jsonl", out="out.parquet")[0] == 0
    assert pq.read_table("out.parquet")["total"].to_pylist() == [2]
    for depth in 49, 900:
        assert "'deep' nests more than 48 levels" in run("total", nested(depth), data="in.jsonl", out="out.parquet")[1]


def test_parquet_goes_to_every_format(run):
    table = pa.table({"price": [Decimal("1.50")], "qty": pa.array([2], pa.int8()), "tags": [["a", None]]})
    pq.write_table(table, "in.parquet")
    assert run("total", None, data="in.parquet", out="in.parquet")[0] == 0
    assert pq.read_table("in.parquet").drop_columns("total") == table
    assert run("ratio", None, data="in.parquet")[1].endswith('1.50,2,"[""a"", null]",3.00,-3\n')
    assert json.loads(run("total", None, data="in.parquet", out="out.jsonl")[1])["total_result"] == "3.00"


def test_a_file_with_no_rows(run):
    assert run("total", "price,qty\n") == (0, "price,qty,total\n")


def test_a_failure_leaves_the_old_output(run, capsys):
    Path("out.csv").write_text("old")
    status, complaint = run("ratio", CLEAN)
    assert status == 1 and "[row 1]" in complaint and "qty = 7" in complaint
    assert run("spin", CLEAN, "--timeout", "0.05")[0] == 3
    assert Path("out.csv").read_text() == "old"
    assert run("ratio", CLEAN, "--on-error", "null")[1].endswith("02134,-3\nMüller,1234.25,7,10001,\n")
    assert "1 row failed" in capsys.readouterr().err


def test_bad_usage(run):
    assert "does not define 'absent'" in run("absent", CLEAN)[1]
    assert "must end in .csv" in run("total", CLEAN, out="out.xlsx")[1]
    assert "cannot write" in run("total", CLEAN, out="no/out.csv")[1]
    assert "no such file" in run("total", None, data="absent.csv")[1]
    assert "in.parquet" in run("total", CLEAN, data="in.parquet")[1]


def test_a_terminal_gets_a_progress_bar(run):
    Path("in.csv").write_text(CLEAN)
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "pinfold", "map", "rules.py:total", "in.csv", "-o", "out.csv"]
    with subprocess.Popen(command, stderr=theirs, env=os.environ | {"TERM": "xterm"}), open(ours, "rb", 0) as terminal:
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):  # That is how Linux ends a terminal's output.
            while chunk := terminal.read(4096):
                shown += chunk
    assert b"100%" in shown and b"2 rows" in shown


@pytest.mark.parametrize("out", ["out.csv", "out.jsonl"])
def test_a_time_that_text_cannot_hold_is_refused_and_never_replaced(run, out):
    def passed_through(column):
        pq.write_table(pa.table({"price": [2], "qty": [3], "kept": column}), "in.parquet")
        return run("total", None, data="in.parquet", out=out)

    status, complaint = passed_through(pa.array([2**50], pa.timestamp("ms")))
    assert status == 2 and "write Parquet" in complaint
    assert "1e-09" in passed_through(pa.array([1], pa.duration("ns")))[1]


def test_the_command_does_not_load_pandas(run):
    Path("in.csv").write_text(CLEAN)
    command = [sys.executable, "-X", "importtime", "-m", "pinfold", "map", "rules.py:total", "in.csv", "-o", "out.csv"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "pyarrow.csv" in imported and "pandas." not in imported

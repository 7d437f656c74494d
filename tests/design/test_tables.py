"""Tables as people save them."""

from pathlib import Path

import openpyxl
import pytest
import yaml
from examples import experiment

import workbench
from workbench import InputError
from workbench.design import workbook
from workbench.design.files import read_text
from workbench.design.table import numbers, parse_table

CLEAN = "name,size,note\nrex,1.5,big\ntom,2.25,\n"


def read(text, required=""):
    table = parse_table(text, "t.csv", required)
    return table.columns, [row["name"] for row in table.data], numbers(table, "size")


def save(name, *sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    book.save(name)
    return Path(name)


@pytest.mark.parametrize("required", ["", "size"])
@pytest.mark.parametrize(
    "text",
    [
        "name;size;note\r\nrex;1,5;big, old, grey\r\ntom;2,25;\r\n",
        "name\tsize\tnote\nrex\t1.5\tbig\n\n\ntom\t2.25\t\n",
        " name , size , note \n rex , 1.5 , big\n,,\ntom,2.25\n",
        "name,size,note\nrex,1.5,big\nname,size,note\ntom,2.25,\n",
        "My pets\n\n" + CLEAN,
        "My pets,,\nas of May,,\n,,\n" + CLEAN,
        "Pets; a survey\n" + CLEAN,
        "Pets, a survey\nname;size;note\nrex;1,5;big\ntom;2,25;\n",
        "sep=;\nname;size;note\nrex;1,5;big\ntom;2,25;\n",
    ],
)
def test_a_table_reads_as_the_clean_one(text, required):
    assert read(text, required) == read(CLEAN) == (("name", "size", "note"), ["rex", "tom"], [1.5, 2.25])


def test_one_column_with_decimal_commas_is_not_taken_for_a_title_above_two():
    with pytest.raises(InputError, match="line 2: 2 cells under a header of 1"):
        parse_table("size\n1,5\n2,25\n", "t.csv")


def test_a_workbook_reads_as_the_clean_table(caplog):
    rows = [["My pets"], [], ["name", "size", "note"], ["rex", 1.5, "big"], ["tom", 2.25]]
    assert read(read_text(save("t.xlsx", [], rows, [["notes"]]))) == read(CLEAN)
    assert "'Sheet1' is read" in caplog.text


def test_items_from_a_workbook_run_and_are_copied_as_csv(cli):
    spec = experiment()
    rows = [
        [item.get(key) for key in ("id", "code", "category", "role")] for item in spec["stimuli"]["items"]
    ]
    expected = workbench.run(spec).responses
    spec["stimuli"]["items"] = str(save("items.xlsx", [["ID", "Code", "Category", "Role"], *rows]))
    Path("e.yaml").write_text(yaml.safe_dump(spec))
    assert cli("new", "copy", "--from", "e.yaml").returncode == 0
    assert workbench.run("copy.yaml").responses.equals(expected)
    rows[2][1] = 10
    save("items.xlsx", [["id", "code", "category", "role"], *rows])
    with pytest.raises(InputError, match=r"items.xlsx, line 4: .*dropped its leading zeros"):
        workbench.run("e.yaml")


def test_bad_workbooks(monkeypatch):
    whole = save("t.xlsx", [["a", "b"], [1, 2]])
    Path("cut.xlsx").write_bytes(whole.read_bytes()[:900])
    Path("old.xls").write_bytes(b"\xd0\xcf")
    monkeypatch.setattr(workbook, "MOST_CELLS", 3)
    for name, cause in ("cut.xlsx", "cut short"), ("old.xls", "save it as .xlsx"), ("t.xlsx", "over 3 cells"):
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            read_text(Path(name))

"""Pictures follow their formulas. Each test picture is one grey, which tells whose it is and how fresh."""

import io
import resource
import subprocess
import zipfile
from pathlib import Path

import pytest
import uno
from harness import VALUE, properties, py
from harness.spills import counted, runs
from PIL import Image

GREY = "from PIL import Image; Image.new('L', (96, 48), int(data))"
NATURAL = (2540, 1270)


def shapes(book, sheet=0):
    book.settle()
    return list(book.document.Sheets.getByIndex(sheet).DrawPage)


def grey_of(shape):
    return Image.open(io.BytesIO(shape.Graphic.DIB.value)).convert("L").getpixel((0, 0))


def anchor_of(shape):
    return shape.Anchor.AbsoluteName.rpartition(".")[2].replace("$", "")


def shown(book, sheet=0):
    return sorted((anchor_of(shape), grey_of(shape)) for shape in shapes(book, sheet) if shape.Visible)


def size_of(shape):
    return pytest.approx((shape.Size.Width, shape.Size.Height), abs=40)


def drag(book, shape, address, size=(5000, 4000)):
    corner = book.range(address).Position
    shape.Position = uno.createUnoStruct("com.sun.star.awt.Point", corner.X + 100, corner.Y + 100)
    shape.Size = uno.createUnoStruct("com.sun.star.awt.Size", *size)
    shape.Anchor = book.range(address)


def command(book, name, at=None):
    controller = book.document.CurrentController
    if at is not None:
        controller.select(book.range(at) if isinstance(at, str) else at)
    book.office.service("com.sun.star.frame.DispatchHelper").executeDispatch(controller.Frame, name, "", 0, ())
    book.settle()


@pytest.fixture
def drawn(book):
    book.fill("A2", [[10], [20], [30]])
    book.enter("C2", py(GREY, "A2"))
    assert shown(book) == [("C2", 10)]
    return book


@pytest.fixture
def three(drawn):
    drawn.range("C2:C4").fillAuto(uno.Enum("com.sun.star.sheet.FillDirection", "TO_BOTTOM"), 1)
    assert shown(drawn) == [("C2", 10), ("C3", 20), ("C4", 30)]
    return drawn


def test_plots_are_sharp_in_pdf(book, tmp_path):
    book.enter("A1", py("plt.figure(figsize=(4, 2)); plt.plot([1, 3, 2])"))
    book.enter("A20", py("plt.figure(figsize=(4, 2)); sns.heatmap([[1, 2], [3, 4]])"))
    assert [anchor_of(shape) for shape in shapes(book)] == ["A1", "A20"]
    assert book.value("A1") == "Picture"
    book.document.storeToURL((tmp_path / "book.pdf").as_uri(), properties(FilterName="calc_pdf_Export"))
    listing = subprocess.check_output(["pdfimages", "-list", tmp_path / "book.pdf"], text=True)
    resolutions = [int(line.split()[12]) for line in listing.splitlines() if line.split()[2:3] == ["image"]]
    assert resolutions == [pytest.approx(300, abs=3)] * 2


@pytest.mark.parametrize("right_to_left", [False, True])
def test_it_lands_on_the_formulas_own_sheet(book, right_to_left):
    book.document.Sheets.insertNewByName("Other", 1)
    other = book.document.Sheets.getByName("Other")
    other.TableLayout = int(right_to_left)
    cell = other.getCellRangeByName("D7")
    cell.Formula = py(GREY, "9")
    assert (shown(book, 0), shown(book, 1)) == ([], [("D7", 9)])
    (shape,) = shapes(book, 1)
    assert size_of(shape) == NATURAL
    left = cell.Position.X + (cell.Size.Width - shape.Size.Width) * right_to_left
    assert pytest.approx((left, cell.Position.Y), abs=30) == (shape.Position.X, shape.Position.Y)


@pytest.mark.parametrize("how", ["entered", "hidden sheet", "loaded"])
def test_a_picture_on_a_sheet_that_is_not_showing_can_be_saved(start_office, tmp_path, how):
    office = start_office()
    resource.prlimit(office.process.pid, resource.RLIMIT_FSIZE, (2**27, 2**27))  # a save without end fills the disk
    book = office.open()
    book.document.Sheets.insertNewByName("Other", 1)
    other = book.document.Sheets.getByName("Other")
    other.IsVisible = how != "hidden sheet"
    if how == "loaded":
        other.getCellRangeByName("D7").Formula = '=LEN("the plot")'
        book.save_as(tmp_path / "plain.fods")
        text = (tmp_path / "plain.fods").read_text().replace("LEN(&quot;the plot&quot;)", f"PY(&quot;{GREY}&quot;;9)")
        (tmp_path / "plain.fods").write_text(text)
        book = office.open(tmp_path / "plain.fods")
    else:
        other.getCellRangeByName("D7").Formula = py(GREY, "9")
    book.document.CurrentController.select(book.range("B2:C3"))
    book.settle()
    book.document.Sheets.getByName("Other").Rows.getByIndex(1).Height = 900
    book.save_as(tmp_path / "book.ods")
    assert book.document.CurrentController.Selection.AbsoluteName == "$Sheet1.$B$2:$C$3"
    reopened = office.open(tmp_path / "book.ods")
    assert [grey_of(shape) for shape in shapes(reopened, 1)] == [9]
    assert how == "hidden sheet" or shown(reopened, 1) == [("D7", 9)]


def test_the_size_follows_the_code_until_the_user_sets_it(drawn):
    drawn.enter("C2", py(GREY.replace("96", "192"), "A2"))
    (shape,) = shapes(drawn)
    assert size_of(shape) == (5080, 1270)
    drag(drawn, shape, "F9")
    drawn.enter("C2", py(GREY, "A3"))
    assert shown(drawn) == [("F9", 20)]
    assert size_of(shapes(drawn)[0]) == (5000, 4000)


def test_size_and_place_outlast_an_error(drawn):
    drag(drawn, shapes(drawn)[0], "F9")
    drawn.enter("A2", "oops")
    assert (shown(drawn), drawn.value("C2")) == ([], VALUE)
    assert drawn.document.UndoManager.CurrentUndoActionTitle == "Input"
    drawn.enter("A2", "11")
    assert shown(drawn) == [("F9", 11)]
    assert size_of(shapes(drawn)[0]) == (5000, 4000)


@pytest.mark.parametrize("replacement", ["", "text", "=1+1", py("5")])
def test_it_goes_with_the_formula(drawn, replacement):
    drag(drawn, shapes(drawn)[0], "F9")
    drawn.enter("C2", replacement)
    assert shapes(drawn) == []


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
def test_save_and_reopen(office, three, tmp_path, suffix):
    drag(three, shapes(three)[0], "F9")
    three.sheet.Rows.insertByIndex(0, 1)
    three.save_as(tmp_path / f"book{suffix}")
    with zipfile.ZipFile(tmp_path / f"book{suffix}") as archive:
        assert len([name for name in archive.namelist() if "Pictures/" in name or "media/" in name]) == 3

    book = office.open(tmp_path / f"book{suffix}")
    assert shown(book) == [("C4", 20), ("C5", 30), ("F10", 10)]
    assert not book.document.isModified()
    assert book.document.UndoManager.AllUndoActionTitles == ()
    book.fill("A3", [[11], [21]])
    assert shown(book) == [("C4", 21), ("C5", 30), ("F10", 11)]
    assert [size_of(shape) for shape in shapes(book)] == [(5000, 4000), NATURAL, NATURAL]


def test_dragged_onto_another_formula_with_rows_inserted(three):
    first, second, _ = shapes(three)
    drag(three, first, "C3")
    drag(three, second, "G1")
    three.sheet.Rows.insertByIndex(1, 1)
    three.fill("A3", [[11], [21], [31]])
    assert shown(three) == [("C4", 11), ("C5", 31), ("G1", 21)]
    three.enter("C4", "")
    assert shown(three) == [("C4", 11), ("C5", 31)]


@pytest.mark.parametrize(
    ("first", "count", "greys"), [(1, 1, [20, 30]), (2, 1, [10, 30]), (3, 1, [10, 20]), (1, 2, [30]), (2, 2, [10])]
)
@pytest.mark.parametrize("is_dragged", [False, True])
def test_deleting_rows(three, first, count, greys, is_dragged):
    for shape in shapes(three) if is_dragged else []:
        drag(three, shape, f"G{grey_of(shape)}")
    three.sheet.Rows.removeByIndex(first, count)
    assert sorted(grey for _, grey in shown(three)) == greys
    three.fill("A2", [[grey + 1] for grey in greys])
    places = [f"G{grey - count}" for grey in greys] if is_dragged else ["C2", "C3"]
    assert shown(three) == sorted((place, grey + 1) for place, grey in zip(places, greys))


def test_moving_one_of_several_dragged(three):
    for shape in shapes(three):
        drag(three, shape, f"G{grey_of(shape)}")
    three.sheet.moveRange(three.range("C7").CellAddress, three.range("C2").RangeAddress)
    three.fill("A2", [[11], [21], [31]])
    assert shown(three) == [("G10", 11), ("G20", 21), ("G30", 31)]


def test_move_and_copy(drawn):
    drawn.sheet.moveRange(drawn.range("E6").CellAddress, drawn.range("C2").RangeAddress)
    assert shown(drawn) == [("E6", 10)]
    drawn.sheet.copyRange(drawn.range("E7").CellAddress, drawn.range("E6").RangeAddress)
    assert shown(drawn) == [("E6", 10), ("E7", 20)]


def test_the_clipboard(drawn):
    command(drawn, ".uno:Copy", "C2")
    command(drawn, ".uno:Paste", "C4")
    assert shown(drawn) == [("C2", 10), ("C4", 30)]
    command(drawn, ".uno:Cut", "C4")
    command(drawn, ".uno:Paste", "E9")
    assert shown(drawn) == [("C2", 10), ("E9", 30)]
    for _ in range(3):
        command(drawn, ".uno:Undo")
    assert shown(drawn) == [("C2", 10)]
    for _ in range(3):
        command(drawn, ".uno:Redo")
    assert shown(drawn) == [("C2", 10), ("E9", 30)]


def test_a_copied_sheet(drawn):
    drag(drawn, shapes(drawn)[0], "F9")
    drawn.document.Sheets.copyByName(drawn.sheet.Name, "Copy", 1)
    drawn.document.Sheets.getByName("Copy").getCellRangeByName("A2").Value = 77
    assert (shown(drawn, 0), shown(drawn, 1)) == ([("F9", 10)], [("F9", 77)])


def test_undo_and_redo(drawn):
    command(drawn, ".uno:Undo")
    assert shapes(drawn) == []
    command(drawn, ".uno:Redo")
    command(drawn, ".uno:InsertRowsBefore", "A1")
    command(drawn, ".uno:ClearContents", "C3")
    assert shapes(drawn) == []
    history = [[], [("C2", 10)], [("C3", 10)], []]
    for _ in range(2):
        for expected in history[-2::-1]:
            command(drawn, ".uno:Undo")
            assert shown(drawn) == expected
        for expected in history[1:]:
            command(drawn, ".uno:Redo")
            assert shown(drawn) == expected


def test_it_isnt_replaced_by_that_of_a_formula_which_was_there_for_a_moment(drawn):
    drawn.enter("C9", py(GREY, "A3"))
    drawn.value("C9")
    drawn.clear("C9")
    assert shown(drawn) == [("C2", 10)]


@pytest.mark.parametrize("factor", ["", "*1"])
def test_it_isnt_replaced_by_the_last_of_a_deleted_formula(drawn, factor):
    drawn.enter("C2", py(GREY, "A2" + factor))
    drawn.enter("C9", py(GREY, "A3" + factor))
    assert shown(drawn) == [("C2", 10), ("C9", 20)]
    drawn.enter("A3", "70")
    drawn.value("C9")
    drawn.clear("C9")
    assert shown(drawn) == [("C2", 10)]


def test_it_is_drawn_once_from_an_object_that_other_cells_make_too(book):
    held = 'PY.OBJECT("data";$A$1)'
    book.enter("A1", "10")
    for address, formula in {"C1": py("data", held), "C2": counted(GREY, held), "C9": py("data", held)}.items():
        book.enter(address, formula)
    book.settle()
    before = runs(book)
    book.enter("A1", "20")
    assert (shown(book), runs(book) - before) == ([("C2", 20)], 1)


def test_the_users_own_pictures_are_left_alone(drawn):
    (ours,) = shapes(drawn)
    theirs = drawn.document.createInstance("com.sun.star.drawing.GraphicObjectShape")
    drawn.sheet.DrawPage.add(theirs)
    theirs.Graphic, theirs.Name = ours.Graphic, "Python picture (mine)"
    drag(drawn, theirs, "C2")
    drawn.enter("A2", "11")
    assert shown(drawn) == [("C2", 10), ("C2", 11)]
    ours.Name = "Kept"
    drawn.enter("C2", "")
    assert shown(drawn) == [("C2", 10), ("C2", 11)]


def test_a_pasted_picture_is_the_users(drawn):
    command(drawn, ".uno:Copy", shapes(drawn)[0])
    command(drawn, ".uno:Paste", "H20")
    drawn.enter("A2", "11")
    assert sorted(grey for _, grey in shown(drawn)) == [10, 11]


def test_an_svg_that_refers_to_a_file_is_refused(book):
    code = "from pyforcalc.wire import envelopes as e; from pyforcalc.convert import pictures as p; "
    code += "p._image = lambda *_: e.Image(2, 900, 900, {!r}); "
    svg = "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'><rect width='9' height='9'/>{}</svg>"
    assert book.run(code.format(svg.format("").encode()) + GREY, "1") == "Picture"
    assert len(shown(book)) == 1
    failure = book.failure_of(code.format(svg.format("<image href='other.png'/>").encode()) + GREY, "1")
    assert "SVG picture is refused: it links to" in failure.Message
    assert shown(book) == []


def test_the_spill_mark_the_split_form_and_a_pictures_name_of_version_1(office):
    book = office.open(Path(__file__).with_name("spills_and_picture_1.fods"))
    book.enter("A1", "3")
    assert shown(book) == [("F1", 3)]
    assert book.values("B1:D4") == [[1, "n", 1], [2, "n", 1], [3, "n", 1], ["", "", ""]]

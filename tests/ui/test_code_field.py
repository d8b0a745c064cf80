"""Writing code: what the field draws, and its keys and mouse."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from editor import edit, open_menu
from harness import wait_until
from harness.paths import QT_PLUGIN
from screen import has_hue
from window import Window, box_of, inside_border

DIALOG = ElementTree.parse(Path(__file__).parents[2] / "oxt/dialogs/editor.xdl")
CONTROLS = [each.get("{http://openoffice.org/2000/dialog}id") for each in DIALOG.getroot()[0]]
LONG = "".join(f"x{number} = len('abc')  # note\n" for number in range(1, 501))


class Field:
    def __init__(self, window, cell="H1", code=None):
        self.window, self.screen = window, window.screen
        self.editor = edit(window, cell)
        if code:
            self.control("code").setText(code)
            self.screen.press("ctrl+Home")

    def control(self, name):
        child = self.editor.dialog.getWindows()[2 + CONTROLS.index(name)]  # the dialog's scroll bars come first
        context = child.AccessibleContext
        is_border = name in ("code", "code_choices") and context.getAccessibleChildCount() > 0
        return inside_border(child) if is_border else child

    def label(self, name):
        return self.control(name).Text if self.control(name).isVisible() else ""

    def await_label(self, name, start):
        wait_until(lambda: self.label(name).startswith(start), f"{start} in {name}")

    def await_code(self, code):
        wait_until(lambda: self.editor.code() == code, code)

    def selected(self):
        return self.control("code").getSelectedText()

    def choices(self):
        def read():
            control = self.control("code_choices")
            return [item.split("  ")[0] for item in control.Items] if control.isVisible() else []

        return self.window.office.on_main_thread(read)

    def box(self):
        return box_of(self.control("code_holder"))

    def point(self, right, down):
        left, top, *_ = self.box()
        return left + right, top + down

    def colours(self):
        return self.screen.colours_in(self.box())


@pytest.mark.parametrize(
    ("plugin", "theme"), [("gtk3", "Adwaita"), ("gtk3", "Adwaita:dark"), (QT_PLUGIN, "Fusion"), ("gen", "")]
)
def test_keys_mouse_and_colours_on_each_desktop(start_office, screen, plugin, theme):
    office = start_office(SAL_USE_VCLPLUGIN=plugin, GTK_THEME=theme)
    screen.await_office = office.catch_up
    try:
        field = Field(Window(office, screen, office.open(Hidden=False)), code=LONG)
        wait_until(lambda: has_hue(field.colours(), 1), "green strings")
        assert (sum(field.colours()[0]) < 300) == theme.endswith("dark")

        first_word = field.point(52, 8)
        screen.click(first_word, button=5, times=2)
        screen.click(first_word, times=2)
        wait_until(lambda: field.selected() == "x7", "the word that the wheel brought to the top")
        screen.type("if")
        screen.press("F8")
        field.await_label("code_status", "Line 7: ")
        screen.press("ctrl+z", "ctrl+z", "ctrl+End")
        field.await_code(LONG)
        field.await_label("cursor", "Line 501, column 1")
        screen.press("Prior", "shift+Next")
        wait_until(lambda: field.selected().endswith("x500 = len('abc')  # note\n"), "a page to be selected")
        screen.save_picture(f"code-{plugin}-{theme}")
    finally:
        office.kill()


def test_a_syntax_error_is_marked_until_it_is_mended(window, screen):
    field = Field(window, code="a = 1\nb = 2\n")
    screen.press("Down", "End")
    screen.type(" +* 3")
    field.await_label("code_status", "Line 2: ")
    wait_until(lambda: has_hue(field.colours(), 0), "a red mark")
    screen.press("Left", "Left", "BackSpace")
    wait_until(lambda: not field.label("code_status") and not has_hue(field.colours(), 0), "the mark to go")


def test_finding_replacing_comments_and_dollars_are_each_one_undo_step(window, screen):
    code = 'df = xl("A1:B2")\nif df2:\n    DF + df'
    field = Field(window, code=code)
    screen.press("ctrl+f")
    screen.type("df")
    field.await_label("find_count", "1 of 4")
    screen.press("shift+Return")
    field.await_label("find_count", "4 of 4")
    window.click("Whole words", "CHECK_BOX")
    window.click("Match case", "CHECK_BOX")
    field.await_label("find_count", "2 of 2")
    screen.press("ctrl+h")
    screen.type("sales\n")
    field.await_code(code[:-2] + "sales")
    screen.press("Escape", "ctrl+z")
    field.await_code(code)
    screen.press("ctrl+f", "ctrl+a")
    screen.type("df")
    screen.press("Tab", "ctrl+Return")
    field.await_code('sales = xl("A1:B2")\nif df2:\n    DF + sales')
    screen.press("ctrl+z")
    field.await_code(code)

    screen.press("Escape", "ctrl+Home", "End", "F4", "F4")
    field.await_code(code.replace("A1:B2", "A$1:B$2"))
    screen.press("ctrl+z", "ctrl+z", "ctrl+End", "Home", "shift+Up", "ctrl+slash")
    field.await_code('df = xl("A1:B2")\n# if df2:\n#     DF + df')
    screen.press("ctrl+z")
    field.await_code(code)
    screen.press("ctrl+y")
    field.await_code('df = xl("A1:B2")\n# if df2:\n#     DF + df')


def test_the_mouse_selects_and_has_a_menu(window, screen):
    field = Field(window, code="one = 1\ntwo = '中文'\nthree = 3")
    screen.click(field.point(5, 8))
    wait_until(lambda: field.selected() == "one = 1\n", "the line whose number was clicked")
    screen.drag(field.point(300, 8), field.point(300, 26))
    wait_until(lambda: field.selected() == "\ntwo = '中文'", "the dragged text")
    open_menu(screen, lambda: screen.click(field.point(60, 26), button=3))
    screen.press("t")
    field.await_code("one = 1\nthree = 3")


def test_an_input_method_and_a_dead_key_write_at_the_caret(window, screen):
    field = Field(window, code="''")
    with screen.dead_keys():
        screen.press("Right", "ctrl+shift+u", *"4e2d", "space", "dead_acute", "e")
        field.await_code("'中é'")
    field.await_label("cursor", "Line 1, column 4")


def test_a_screen_reader_can_follow_the_caret(window, screen):
    field = Field(window, code="if a:\n    total = 1")
    context = field.control("code").AccessibleContext
    screen.press("Down", "Home", "Right")
    if hasattr(context, "getCaretPosition"):
        wait_until(lambda: context.getCaretPosition() == 11, "the caret")
    else:
        wait_until(lambda: context.AccessibleName == "o", "the letter at the caret")
        screen.press("ctrl+Tab")
        wait_until(lambda: context.AccessibleName == "Code, line 2, indent 4: total = 1", "the line")


def test_completing_a_variable_its_columns_and_a_call(window, screen, book):
    book.fill("A1", [["region", "units"], ["North", 2], ["South", 3]])
    window.type_in("D1", "=PY(\"sales = xl('A:B', headers=True); len(sales)\")")
    window.await_values("D1", [[2]])
    field = Field(window, "F1")
    screen.type("sal")
    wait_until(lambda: field.choices() == ["sales"], "the variable")
    screen.press("Tab")
    screen.type('.groupby("')
    wait_until(lambda: field.choices()[:2] == ["region", "units"], "the columns")
    field.await_label("code_status", "groupby(")
    screen.save_picture("completion")
    screen.press("Down", "Down", "Up", "Return")
    screen.type('").uni')
    wait_until(lambda: field.choices() == ["units"], "a column of the groups")
    screen.click(window.middle(field.control("code_choices").AccessibleContext))
    screen.type(".su")
    wait_until(lambda: "sum" in field.choices(), "a method")
    screen.type("m\n")  # Enter doesn't take what was offered unasked
    field.await_code('sales.groupby("region").units.sum\n')
    screen.press("BackSpace")
    screen.type("()")
    field.editor.save()
    window.await_values("F2:G3", [["North", 2], ["South", 3]])

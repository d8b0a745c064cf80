"""Installing packages from the bar, the menu and the editor, and removing them in the settings."""

import functools
import shutil
import subprocess

import pytest
import uno
from editor import Editor, open_menu
from harness import VALUE, interpreter, py, wait_until
from harness.python_cells import WORKBOOKS, cell
from harness.wheel_index import WheelIndex, listing
from main_thread import unwrap
from screen import HEIGHT, WIDTH
from test_code_field import Field
from test_settings import close_options, go_to, keys_for_commands, open_page  # noqa: F401
from window import Window, walk

BAR = "org.pyforcalc.packages"
TITLE = "Install Packages"
BAR_COLOUR = (0xFE, 0xEF, 0xB3)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    index = WheelIndex(tmp_path_factory.mktemp("packages") / "index")
    yield index
    index.close()


@pytest.fixture(scope="module")
def start_office(start_office, index):
    return functools.partial(start_office, **index.settings())


@pytest.fixture(scope="module")
def offices():
    """Not the one that other tests share, which knows no index."""
    yield (started := [])
    for office in started:
        office.kill()


@pytest.fixture
def store(office, tmp_path):
    """The folder of environments, for a Python that has no packages."""
    subprocess.run([interpreter("debian"), "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    office.set("Python/Interpreter", str(tmp_path / "venv"))
    folder = office.home / "profile/user/pyforcalc/environments"
    shutil.rmtree(folder, ignore_errors=True)
    return folder


class Dialog:
    def __init__(self, window):
        self.window = window
        window.await_keyboard(TITLE)
        self.top = window.toolkit.getActiveTopWindow()

    def _read(self):
        """In LibreOffice 7.4 the text of the details is in their name."""
        contexts = [unwrap(each) for each in walk(self.top)]
        texts = [each.getText() for each in contexts if hasattr(each, "getText")]
        return "\n".join([*(each.getAccessibleName() for each in contexts), *texts])

    def await_text(self, words):
        wait_until(lambda: words in self.window.office.on_main_thread(self._read), f"{words} in the dialog")

    def install(self, listed):
        self.await_text(listed)
        self.window.screen.press("alt+i")


def press_the_bar(window, names):
    """A bar's text and button have no names that the tests can ask for."""
    wait_until(lambda: window.controller.hasInfobar(BAR), "the bar")
    window.screen.save_picture("packages-bar")
    open_menu(window.screen, lambda: window.screen.press("alt+n"))
    window.screen.press("p")
    dialog = Dialog(window)
    dialog.await_text(f"Missing: {names}\n")
    return dialog


def click_the_bar(window):
    """Its button is at the right, before the cross that closes it."""

    def rows():
        picture = window.screen.picture()
        return [y for y in range(HEIGHT // 2) if picture.getpixel((WIDTH // 2 + 200, y))[:3] == BAR_COLOUR]

    found = wait_until(rows, "the bar to be drawn")
    window.screen.click((WIDTH - 130, (found[0] + found[-1]) // 2))
    return Dialog(window)


def await_bar(window, is_there):
    wait_until(lambda: window.controller.hasInfobar(BAR) == is_there, "the bar" if is_there else "the bar to go")


def put_in_python(tmp_path, name, version, module=None):
    """As the user's own pip would, in the Python of `store`."""
    (folder,) = tmp_path.glob("venv/lib/*/site-packages")
    (folder / f"{module or name}.py").write_text(f"VERSION = {version!r}")
    (folder / f"{name}-{version}.dist-info").mkdir()
    (folder / f"{name}-{version}.dist-info/METADATA").write_text(f"Name: {name}\nVersion: {version}\n")


def script_of(office, book):
    return office.service(WORKBOOKS).getInitializationScript(book.document)


def test_the_bar_installs_all_that_is_missing_and_the_settings_remove_it(office, store, index, window, screen, book):
    index.add_wheel("rates", "2.0")
    office.service(WORKBOOKS).setInitializationScript(book.document, listing("rates>=2"))
    book.enter("A1", py("import rates; 'v' + rates.VERSION"))
    book.enter("A2", cell("import sklearn; sklearn.ANSWER"))
    window.await_values("A1:A2", [[VALUE], [VALUE]])

    dialog = press_the_bar(window, "rates>=2, scikit-learn")
    screen.save_picture("packages-question")
    screen.press("Return")  # which is no yes
    window.await_keyboard(window.title)
    assert index.requests == []

    dialog = click_the_bar(window)
    dialog.install("only in the sandbox:\n    rates>=2\n    scikit-learn\n")
    dialog.await_text("Nothing was changed")
    dialog.await_text("No matching distribution found for scikit-learn")
    screen.save_picture("packages-failed")
    wait_until(lambda: not list(store.iterdir()), "the half-made environment to go")
    assert script_of(office, book) == listing("rates>=2")

    index.add_wheel("scikit-learn", files={"sklearn.py": "ANSWER = 42"})
    screen.press("alt+i")
    window.await_values("A1:A2", [["v2.0"], [42]])
    wait_until(lambda: not window.controller.hasInfobar(BAR), "the bar to go")
    assert script_of(office, book) == listing("scikit-learn", "rates>=2")
    other = office.open()
    assert "No module named 'rates'" in other.failure_of("import rates").Message

    field = Field(window, "C3")
    field.editor.rewrite("import rates; rates.VERSION * 2")
    field.editor.run("2.02.0")
    field.editor.save()

    open_page(window, "Packages", "Environments")
    screen.press("Home")
    window.control("rates>=2, scikit-learn (for a new workbook, in the sandbox)")
    screen.save_picture("settings-packages")
    go_to(window, "Environments", "alt+m")
    assert list(store.iterdir())
    close_options(window, "alt+o")
    assert list(store.iterdir()) == []
    screen.press("ctrl+alt+shift+F9")
    window.await_values("A1", [[VALUE]])
    wait_until(lambda: window.controller.hasInfobar(BAR), "the bar to come back")


def test_cancel_ends_the_install_and_changes_nothing(office, store, index, window, screen, book):
    index.add_wheel("endless")
    book.enter("A1", py("import endless"))
    dialog = press_the_bar(window, "endless")
    dialog.install("endless")
    assert index.is_stalled.wait(60)
    dialog.await_text("Collecting endless")
    screen.save_picture("packages-progress")
    screen.press("Escape")
    window.await_keyboard(window.title)
    wait_until(lambda: not list(store.iterdir()), "the half-made environment to go")
    assert (script_of(office, book), book.run("6 * 7")) == ("", 42)

    office.service(WORKBOOKS).setInitializationScript(book.document, listing("--pre"))
    wait_until(lambda: window.controller.hasInfobar(BAR + ".fault"), "the bar for a list that can't be used")
    screen.save_picture("packages-fault")


def test_an_install_reaches_other_open_workbooks_and_names_what_it_hides(
    office, store, index, window, screen, tmp_path
):
    put_in_python(tmp_path, "taxes", "1.0")
    index.add_wheel("taxes", "2.0")

    def ask_for_taxes(window):
        office.service(WORKBOOKS).setInitializationScript(window.book.document, listing("taxes>=2"))
        window.book.enter("A1", py("import taxes; 'v' + taxes.VERSION"))
        window.await_values("A1", [["v1.0"]])
        await_bar(window, True)

    ask_for_taxes(window)
    ask_for_taxes(other := Window(office, screen, office.open(Hidden=False)))
    dialog = press_the_bar(other, "taxes>=2")
    dialog.install("taxes>=2")
    dialog.await_text("taxes 2.0 hides taxes 1.0.")
    screen.save_picture("packages-hidden")
    screen.press("Escape")
    other.await_values("A1", [["v2.0"]])
    window.book.enter("B1", "1")
    await_bar(window, False)
    window.await_values("A1", [["v2.0"]])


def test_the_bar_follows_what_the_user_installs_in_python(office, store, window, screen, book, tmp_path):
    office.service(WORKBOOKS).setInitializationScript(book.document, listing("mine"))
    book.enter("A1", py("6 * 7"))
    await_bar(window, True)
    put_in_python(tmp_path, "mine", "1.0")
    screen.press("ctrl+alt+shift+F9")
    await_bar(window, False)

    office.service(WORKBOOKS).setInitializationScript(book.document, script := listing("later"))
    dialog = press_the_bar(window, "later")
    put_in_python(tmp_path, "later", "1.0")
    screen.press("Escape")
    await_bar(window, False)

    put_in_python(tmp_path, "odd", "1.0", module="other_name")
    book.enter("A2", py("import odd"))
    await_bar(window, True)
    dialog = click_the_bar(window)
    dialog.await_text("Present, but can't be imported: odd")
    screen.press("Escape")
    window.await_keyboard(window.title)
    assert script_of(office, book) == script


def test_a_package_of_another_workbook_is_only_listed_and_never_in_a_read_only_one(
    office, store, index, window, screen, book, tmp_path
):
    index.add_wheel("loans")
    book.enter("A1", py("import loans; 'v' + loans.VERSION"))
    window.await_values("A1", [[VALUE]])
    book.document.storeToURL((path := tmp_path / "loans.ods").as_uri(), ())
    press_the_bar(window, "loans").install("loans")
    window.await_values("A1", [["v1.0"]])
    index.requests.clear()

    for is_read_only in (True, False):
        other = Window(office, screen, office.open(path, Hidden=False, ReadOnly=is_read_only))
        office.service(WORKBOOKS).reset(other.book.document)
        await_bar(other, True)
        if is_read_only:
            open_menu(screen, lambda: screen.press("alt+n"))
            screen.press("p")
            other.await_title("Python for Calc")
            screen.save_picture("packages-read-only")
            screen.press("Return")
            other.await_title(other.title)
            assert script_of(office, other.book) == ""
            other.book.close()
    press_the_bar(other, "loans").install("installed for another workbook")
    other.await_values("A1", [["v1.0"]])
    assert '"loans"' in script_of(office, other.book)
    assert index.requests == []


def test_closing_the_workbook_is_refused_until_its_install_ends(office, store, index, window, screen, book):
    index.add_wheel("endless")
    index.is_stalled.clear()
    book.enter("A1", py("import endless"))
    await_bar(window, True)
    click_the_bar(window).install("endless")
    assert index.is_stalled.wait(60)
    with pytest.raises(uno.getClass("com.sun.star.util.CloseVetoException")):
        book.document.close(False)
    assert list(store.iterdir()) and TITLE in screen.title()
    screen.press("Escape")
    window.await_keyboard(window.title)
    book.close()
    wait_until(lambda: not list(store.iterdir()), "the half-made environment to go")
    assert office.open().run("6 * 7") == 42


def test_one_click_sets_up_a_bare_python_for_all_workbooks(office, store, index, window, screen, book):
    index.add_from_debian("numpy", "1.24")
    index.add_wheel("pandas"), index.add_wheel("matplotlib")
    book.enter("A1", py("np.arange(5).sum()"))
    press_the_bar(window, "numpy").install("For all workbooks:\n    matplotlib\n    numpy\n    pandas\n")
    window.await_values("A1", [[10]])
    assert office.open().run("np.linalg.det(np.eye(2) * 2)") == pytest.approx(4)


def await_offer(field, label):
    button = field.control("code_offer")
    wait_until(lambda: button.isVisible() and button.AccessibleContext.AccessibleName == label, label)


def accept_offer(field, label, listed):
    await_offer(field, label)
    field.screen.click(field.editor.window.middle(field.control("code_offer").AccessibleContext))
    Dialog(field.editor.window).install(listed)
    field.editor.window.await_keyboard(field.editor.title)


def test_the_editor_installs_an_import_and_jedi_and_completes_from_both(office, store, index, window, screen, book):
    # jedi has descriptions of its own for some packages, but not for this one.
    index.add_wheel("scikit-learn", "2.0", files={"sklearn.py": "def safe_load(text):\n    return len(text)\n"})
    index.add_from_debian("parso", "0.8")
    index.add_from_debian("jedi", "0.18", needs=["parso"])
    field = Field(window, "C3")
    screen.type("import sklearn\n")
    await_offer(field, "Install scikit-learn…")
    screen.save_picture("packages-editor")
    accept_offer(field, "Install scikit-learn…", "only in the sandbox:\n    scikit-learn\n")
    assert '"scikit-learn"' in script_of(office, book)
    accept_offer(field, "Get More Completions…", "completions:\n    jedi\n")
    wait_until(lambda: not field.control("code_offer").isVisible(), "the offer to go")
    screen.type("sklearn.safe_l")
    wait_until(lambda: field.choices() == ["safe_load"], "a completion from the package")
    screen.press("Tab")
    screen.type("('four')")
    field.editor.save()
    window.await_values("C3", [[4]])

    index.add_wheel("pillow", files={"PIL.py": "SIZE = 3"})
    open_menu(screen, lambda: screen.press("alt+n"))
    field.editor = Editor(window, "Initialization Script", "i")
    screen.press("ctrl+End")
    screen.type("import PIL\n")
    accept_offer(field, "Install pillow…", "    pillow\n    scikit-learn\n")
    wait_until(lambda: not field.control("code_offer").isVisible(), "the offer to go before the script is saved")
    assert '"pillow"' in field.editor.code()
    assert "pillow" not in script_of(office, book)
    field.editor.save()
    assert book.run("PIL.SIZE") == 3
    # Last, because the bar that this brings would take the focus from a window that is opening.
    assert "No module named 'jedi'" in book.failure_of("import jedi").Message

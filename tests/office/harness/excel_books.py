"""Writes small workbooks as Python in Excel does, with the standard library alone.

book = ExcelBook()
book["A1"] = [["units"], [3], [5]]
book.add_table("Sales", "A1:A3")
book["C1"] = Py("xl(%P2%, headers=True).units.sum()", "Sales[#All]", cached=8)
book["Other sheet!A1"] = Formula("Sheet1!C1*2", cached=16)
book.save(path)
"""

import base64
import re
import struct
import zipfile
import zlib
from dataclasses import dataclass
from urllib.parse import quote
from xml.sax.saxutils import escape, quoteattr

OFFICE = "http://schemas.microsoft.com/office"
OPEN = "http://schemas.openxmlformats.org"
MAIN = f"{OPEN}/spreadsheetml/2006/main"
RELATIONS = f"{OPEN}/officeDocument/2006/relationships"
RICH = f"{OFFICE}/spreadsheetml/2017/richdata"
SHEET_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml."
EXCEL_TYPE = "application/vnd.ms-excel."
# The part of Excel's initialization that imports no library.
CONVERTERS = (
    "import excel\n"
    "excel.set_xl_scalar_conversion(excel.convert_to_scalar)\n"
    "excel.set_xl_array_conversion(excel.convert_to_dataframe)\n"
)


def png(width=40, height=30, colour=(200, 30, 30)):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    head = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    pixels = zlib.compress((b"\0" + bytes(colour) * width) * height)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", head) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


@dataclass(frozen=True)
class Error:
    name: str


@dataclass(frozen=True)
class Object:
    """A cached Python object. With `image`, it is a figure."""

    type_name: str
    image: bytes = b""


@dataclass(frozen=True)
class Picture:
    """A picture in a cell: a cached result, or a cell's own content."""

    image: bytes


@dataclass(frozen=True)
class Raised:
    """A cached exception."""

    name: str
    message: str


class CachedNone:
    """Python's None, which Excel caches as a formatted 0."""


@dataclass
class Formula:
    """As the file spells it, without `=`. `cached` is a value or rows of values; None caches nothing."""

    text: str
    cached: object = None
    is_dynamic: bool = False


class Py:
    def __init__(self, code, *arguments, is_object=False, cached=None):
        self.code, self.arguments, self.is_object, self.cached = code, arguments, is_object, cached


def _place(address):
    letters, digits = re.fullmatch(r"([A-Z]+)(\d+)", address).groups()
    return int(digits) - 1, sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1])) - 1


def _address(row, column):
    letters = ""
    while column >= 0:
        letters, column = chr(65 + column % 26) + letters, column // 26 - 1
    return f"{letters}{row + 1}"


def _text(text):
    return escape(re.sub(r"[\0-\x08\x0b-\x1f]|_(?=x[0-9A-Fa-f]{4}_)", lambda found: f"_x{ord(found[0]):04X}_", text))


class _Sheet:
    def __init__(self):
        self.cells, self.tables, self.merged, self.linked = {}, [], [], []
        self.protection = ""


class ExcelBook:
    """An address is on the first sheet, unless it has a name and `!` before it. Names have no quotes."""

    def __init__(self, initialization=CONVERTERS, is_older_layout=False):
        self.initialization, self.is_older_layout = initialization, is_older_layout
        self.sheets = {"Sheet1": _Sheet()}
        self.is_manual = False  # calculates only when asked
        self.names = {}  # each defined name, with its formula
        self.queries = {}  # each query's id, with its name

    def _find(self, address):
        name, _, cells = address.rpartition("!")
        return self.sheets.setdefault(name or "Sheet1", _Sheet()), cells

    def __setitem__(self, address, content):
        sheet, first = self._find(address)
        top, left = _place(first)
        for row, contents in enumerate(content if isinstance(content, list) else [[content]]):
            for column, each in enumerate(contents):
                sheet.cells[top + row, left + column] = each

    def add_table(self, name, address, query=None):
        """Its first row must be filled in. `query` is the id, in `queries`, of the one that loaded it."""
        sheet, cells = self._find(address)
        sheet.tables.append((name, cells, query))

    def merge(self, address):
        sheet, cells = self._find(address)
        sheet.merged.append(cells)

    def protect(self, name="Sheet1", password_hash=None):
        password = f' password="{password_hash}"' if password_hash else ""
        self.sheets[name].protection = f'<sheetProtection{password} sheet="1" objects="1" scenarios="1"/>'

    def link_picture(self, address, source, image):
        """A drawing over the cells at `address` that shows the picture of the cell `source`, as Sheet1!A1."""
        sheet, cells = self._find(address)
        sheet.linked.append((cells, source, image))

    def save(self, path, replacing=None):
        """`replacing` has other contents for some parts, or None to leave one out. An .xlsm gets its own type."""
        parts = _Package(self, str(path).endswith(".xlsm")).parts | (replacing or {})
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in parts.items():
                if content is not None:
                    archive.writestr(name, content)
        return path


class _Package:
    STRUCTURES = (
        '<s t="_localImage"><k n="_rvRel:LocalImageIdentifier" t="i"/><k n="CalcOrigin" t="i"/></s>'
        '<s t="_python"><k n="Python_typeName" t="s"/></s>'
        '<s t="_entity"><k n="_DisplayString" t="s"/><k n="image" t="r"/></s>'
        '<s t="_python"><k n="Python_typeName" t="s"/><k n="preview" t="r"/></s>'
        '<s t="_error"><k n="errorType" t="i"/><k n="errorName" t="s"/><k n="errorMessage" t="s"/></s>'
        '<s t="_formattednumber"><k n="_Format" t="spb"/></s>'
    )
    WORKBOOK = "xl/workbook.xml"

    def __init__(self, book, has_macros):
        self.book = book
        self.parts, self.types, self.relations = {}, {}, {}
        self.scripts, self.rich_values, self.rich_images = [], [], []
        sheets = ""
        for number, (name, sheet) in enumerate(book.sheets.items(), 1):
            part = f"xl/worksheets/sheet{number}.xml"
            link = self.add(self.WORKBOOK, part, "worksheet", SHEET_TYPE + "worksheet+xml", self.sheet(part, sheet))
            sheets += f'<sheet name={quoteattr(name)} sheetId="{number}" r:id="{link}"/>'
        self.add_python()
        self.add_metadata()
        self.add_queries()
        names = "".join(f'<definedName name="{name}">{escape(text)}</definedName>' for name, text in book.names.items())
        self.add(
            "",
            self.WORKBOOK,
            "officeDocument",
            EXCEL_TYPE + "sheet.macroEnabled.main+xml" if has_macros else SHEET_TYPE + "sheet.main+xml",
            f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}"><fileVersion appName="xl" lastEdited="7"/>'
            f"<sheets>{sheets}</sheets>{names and f'<definedNames>{names}</definedNames>'}"
            f'<calcPr calcId="191029" calcMode="{"manual" if book.is_manual else "auto"}"/></workbook>',
        )
        self.add(
            "",
            "docProps/app.xml",
            "extended-properties",
            "application/vnd.openxmlformats-officedocument.extended-properties+xml",
            f'<Properties xmlns="{OPEN}/officeDocument/2006/extended-properties">'
            "<Application>Microsoft Excel</Application></Properties>",
        )
        self.add_lists()

    def add(self, owner, part, kind, content_type, content):
        """Gives the relationship's id."""
        head = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
        self.parts[part] = head + content if isinstance(content, str) else content
        self.types[part] = content_type
        related = self.relations.setdefault(owner, [])
        related.append((kind if "/" in kind else f"{RELATIONS}/{kind}", part))
        return f"rId{len(related)}"

    def add_image(self, owner, image):
        return self.add(owner, f"xl/media/image{len(self.parts)}.png", "image", "image/png", image)

    def add_lists(self):
        for owner, related in self.relations.items():
            folder, slash, name = owner.rpartition("/")
            back = "../" * owner.count("/")
            items = "".join(
                f'<Relationship Id="rId{number}" Type="{kind}" '
                f'Target="{part[len(folder) + 1 :] if part.startswith(folder + "/") else back + part}"/>'
                for number, (kind, part) in enumerate(related, 1)
            )
            self.parts[f"{folder}{slash}_rels/{name}.rels"] = (
                f'<Relationships xmlns="{OPEN}/package/2006/relationships">{items}</Relationships>'
            )
        overrides = "".join(f'<Override PartName="/{part}" ContentType="{kind}"/>' for part, kind in self.types.items())
        self.parts["[Content_Types].xml"] = (
            f'<Types xmlns="{OPEN}/package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/>'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f"{overrides}</Types>"
        )

    def rich(self, structure, *values):
        """Gives its index."""
        self.rich_values.append(f'<rv s="{structure}">{"".join(f"<v>{_text(str(v))}</v>" for v in values)}</rv>')
        return len(self.rich_values) - 1

    def rich_value_of(self, value):
        if isinstance(value, Picture):
            self.rich_images.append(self.add_image("xl/richData/richValueRel.xml", value.image))
            return self.rich(0, len(self.rich_images) - 1, 9)
        if isinstance(value, Raised):
            return self.rich(4, 18, value.name, value.message)
        if value.image:
            return self.rich(3, value.type_name, self.rich(2, "Image", self.rich_value_of(Picture(value.image))))
        return self.rich(1, value.type_name)

    def value(self, value, is_result):
        """A cell's attributes and content."""
        if value is None:
            return "", ""
        if value is CachedNone:
            return f' vm="{self.rich(5, 0) + 1}"', "<v>0</v>"
        if isinstance(value, (Picture, Object, Raised)):
            return f' t="e" vm="{self.rich_value_of(value) + 1}"', "<v>#VALUE!</v>"
        if isinstance(value, Error):
            return ' t="e"', f"<v>{value.name}</v>"
        if isinstance(value, str) and is_result:
            return ' t="str"', f"<v>{_text(value)}</v>"
        if isinstance(value, str):
            return ' t="inlineStr"', f'<is><t xml:space="preserve">{_text(value)}</t></is>'
        return ' t="b"' if isinstance(value, bool) else "", f"<v>{value + 0}</v>"

    def formula_of(self, cell):
        if cell.code not in self.scripts:
            self.scripts.append(cell.code)
        arguments = ",".join([str(self.scripts.index(cell.code)), str(int(cell.is_object)), *cell.arguments])
        return Formula(f"_xlfn._xlws.PY({arguments})", cell.cached, is_dynamic=True)

    def cells(self, sheet):
        cells = {}
        for (top, left), content in sorted(sheet.cells.items()):
            formula = self.formula_of(content) if isinstance(content, Py) else content
            if not isinstance(formula, Formula):
                cells[top, left] = self.value(content, False)
                continue
            rows = formula.cached if isinstance(formula.cached, list) else [[formula.cached]]
            for row, values in enumerate(rows):
                for column, value in enumerate(values):
                    cells[top + row, left + column] = self.value(value, True)
            ends = dict.fromkeys([_address(top, left), _address(top + len(rows) - 1, left + len(rows[0]) - 1)])
            mark, array = (' cm="1"', f' t="array" ref="{":".join(ends)}"') if formula.is_dynamic else ("", "")
            attributes, body = cells[top, left]
            cells[top, left] = mark + attributes, f"<f{array}>{escape(formula.text)}</f>{body}"
        return cells

    def sheet(self, part, sheet):
        rows = {}
        for (row, column), (attributes, body) in sorted(self.cells(sheet).items()):
            rows.setdefault(row, []).append(f'<c r="{_address(row, column)}"{attributes}>{body}</c>')
        data = "".join(f'<row r="{row + 1}">{"".join(cells)}</row>' for row, cells in rows.items())
        merged = "".join(f'<mergeCell ref="{cells}"/>' for cells in sheet.merged)
        tables = "".join(f'<tablePart r:id="{self.add_table(part, sheet, *table)}"/>' for table in sheet.tables)
        return (
            f'<worksheet xmlns="{MAIN}" xmlns:r="{RELATIONS}"><sheetData>{data}</sheetData>'
            + sheet.protection
            + (merged and f"<mergeCells>{merged}</mergeCells>")
            + (f'<drawing r:id="{self.add_drawing(part, sheet)}"/>' if sheet.linked else "")
            + (tables and f"<tableParts>{tables}</tableParts>")
            + "</worksheet>"
        )

    def add_table(self, owner, sheet, name, cells, query):
        (top, left), (_, right) = map(_place, cells.split(":"))
        number = sum(part.startswith("xl/tables/") for part in self.parts) + 1
        part = f"xl/tables/table{number}.xml"
        columns = "".join(
            f'<tableColumn id="{column - left + 1}" name={quoteattr(sheet.cells[top, column])}/>'
            for column in range(left, right + 1)
        )
        if query:
            connection = list(self.book.queries).index(query) + 1
            content = f'<queryTable xmlns="{MAIN}" name="ExternalData_{number}" connectionId="{connection}"/>'
            kind = "queryTable"
            self.add(part, f"xl/queryTables/queryTable{number}.xml", kind, f"{SHEET_TYPE}{kind}+xml", content)
        content = (
            f'<table xmlns="{MAIN}" id="{number}" name="{name}" displayName="{name}" ref="{cells}" totalsRowShown="0">'
            f'<tableColumns count="{right - left + 1}">{columns}</tableColumns></table>'
        )
        return self.add(owner, part, "table", SHEET_TYPE + "table+xml", content)

    def add_drawing(self, owner, sheet):
        def corner(name, row, column):
            return f"<{name}><col>{column}</col><colOff>9525</colOff><row>{row}</row><rowOff>9525</rowOff></{name}>"

        part, anchors = f"xl/drawings/drawing{len(self.parts)}.xml", ""
        for number, (cells, source, image) in enumerate(sheet.linked, 2):
            first, (bottom, right) = map(_place, cells.split(":"))
            anchors += (
                f'<twoCellAnchor editAs="oneCell">{corner("from", *first)}{corner("to", bottom + 1, right + 1)}'
                f'<pic><nvPicPr><cNvPr id="{number}" name="Picture {number}"/><cNvPicPr><a:extLst><a:ext uri="image">'
                f'<aif:imageFormula xmlns:aif="{OFFICE}/drawing/2022/imageformula" formula={quoteattr(source)}/>'
                f'</a:ext></a:extLst></cNvPicPr></nvPicPr><blipFill><a:blip r:embed="{self.add_image(part, image)}"/>'
                '<a:stretch><a:fillRect/></a:stretch></blipFill><spPr><a:prstGeom prst="rect"/></spPr></pic>'
                "<clientData/></twoCellAnchor>"
            )
        content = (
            f'<wsDr xmlns="{OPEN}/drawingml/2006/spreadsheetDrawing" xmlns:a="{OPEN}/drawingml/2006/main" '
            f'xmlns:r="{RELATIONS}">{anchors}</wsDr>'
        )
        return self.add(owner, part, "drawing", "application/vnd.openxmlformats-officedocument.drawing+xml", content)

    def add_python(self):
        if not self.scripts:
            return
        scripts = "".join(
            f'<pythonScript><code xml:space="preserve">{_text(code)}</code></pythonScript>' for code in self.scripts
        )
        if self.book.is_older_layout:
            content = f'<pythonScripts xmlns="{OFFICE}/spreadsheetml/2022/pythonscript">{scripts}</pythonScripts>'
            kind = f"{OFFICE}/2022/03/relationships/PythonScripts"
            self.add(self.WORKBOOK, "xl/pythonScripts.xml", kind, EXCEL_TYPE + "pythonscripts+xml", content)
            return
        content = (
            f'<python xmlns="{OFFICE}/spreadsheetml/2023/python">'
            '<environmentDefinition id="{882DD1B0-6546-4DFA-8A08-902A380B44EA}"><initialization>'
            f'<code xml:space="preserve">{_text(self.book.initialization)}</code></initialization>'
            f"</environmentDefinition><pythonScripts>{scripts}</pythonScripts></python>"
        )
        kind = f"{OFFICE}/2023/09/relationships/Python"
        self.add(self.WORKBOOK, "xl/python.xml", kind, EXCEL_TYPE + "python+xml", content)

    def add_metadata(self):
        indexes = range(len(self.rich_values))
        rich = "".join(f'<bk><extLst><ext uri="rich"><xlrd:rvb i="{index}"/></ext></extLst></bk>' for index in indexes)
        values = "".join(f'<bk><rc t="2" v="{index}"/></bk>' for index in indexes)
        content = (
            f'<metadata xmlns="{MAIN}" xmlns:xlrd="{RICH}" xmlns:xda="{OFFICE}/spreadsheetml/2017/dynamicarray">'
            '<metadataTypes count="2"><metadataType name="XLDAPR" minSupportedVersion="120000" cellMeta="1"/>'
            '<metadataType name="XLRICHVALUE" minSupportedVersion="120000"/></metadataTypes>'
            '<futureMetadata name="XLDAPR" count="1"><bk><extLst><ext uri="{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}">'
            '<xda:dynamicArrayProperties fDynamic="1" fCollapsed="0"/></ext></extLst></bk></futureMetadata>'
            f'<futureMetadata name="XLRICHVALUE">{rich}</futureMetadata>'
            '<cellMetadata count="1"><bk><rc t="1" v="0"/></bk></cellMetadata>'
            f"{values and f'<valueMetadata>{values}</valueMetadata>'}</metadata>"
        )
        self.add(self.WORKBOOK, "xl/metadata.xml", "sheetMetadata", SHEET_TYPE + "sheetMetadata+xml", content)
        links = "".join(f'<rel r:id="{link}"/>' for link in self.rich_images)
        spaces = f'xmlns="{OFFICE}/spreadsheetml/2022/richvaluerel" xmlns:r="{RELATIONS}"'
        for name, year, body, content in [
            ("rdRichValue", "2017/06", "".join(self.rich_values), f'<rvData xmlns="{RICH}">{{}}</rvData>'),
            ("rdRichValueStructure", "2017/06", self.STRUCTURES, f'<rvStructures xmlns="{RICH}">{{}}</rvStructures>'),
            ("richValueRel", "2022/10", links, f"<richValueRels {spaces}>{{}}</richValueRels>"),
        ]:
            if self.rich_values and body:
                part = f"xl/richData/{name.lower() if name.startswith('rd') else name}.xml"
                kind = f"{OFFICE}/{year}/relationships/{name}"
                self.add(self.WORKBOOK, part, kind, f"{EXCEL_TYPE}{name.lower()}+xml", content.format(body))

    def add_queries(self):
        if not self.book.queries:
            return
        items = connections = ""
        for number, (query, name) in enumerate(self.book.queries.items(), 1):
            items += (
                f"<Item><ItemLocation><ItemType>Formula</ItemType><ItemPath>Section1/{quote(name)}</ItemPath>"
                f'</ItemLocation><StableEntries><Entry Type="QueryID" Value="s{query}"/></StableEntries></Item>'
            )
            connections += (
                f'<connection id="{number}" name={quoteattr("Query - " + name)} type="5" refreshedVersion="8">'
                f'<dbPr connection="Provider=Microsoft.Mashup.OleDb.1" command={quoteattr(f"SELECT * FROM [{name}]")}/>'
                "</connection>"
            )
        listing = f"<LocalPackageMetadataFile><Items>{items}</Items></LocalPackageMetadataFile>".encode()
        metadata = struct.pack("<II", 0, len(listing)) + listing
        # A version, then the queries' code and the permissions, which are left empty.
        mashup = base64.b64encode(struct.pack("<IIII", 0, 0, 0, len(metadata)) + metadata).decode()
        content = f'<DataMashup xmlns="http://schemas.microsoft.com/DataMashup">{mashup}</DataMashup>'
        self.add(self.WORKBOOK, "customXml/item1.xml", "customXml", "application/xml", content.encode("utf-16"))
        content = f'<connections xmlns="{MAIN}">{connections}</connections>'
        self.add(self.WORKBOOK, "xl/connections.xml", "connections", SHEET_TYPE + "connections+xml", content)

"""Reads an .xlsx file as Excel would find it, and checks that its parts hang together."""

import posixpath
import zipfile
from xml.etree import ElementTree


class ExcelFile:
    def __init__(self, path):
        with zipfile.ZipFile(path) as archive:
            self.parts = {name: archive.read(name) for name in archive.namelist()}
        self.text = "".join(content.decode() for name, content in self.parts.items() if name.endswith(".xml"))
        types = self.xml("[Content_Types].xml")
        declared = {each.get("PartName")[1:] for each in types.findall("{*}Override")}
        assert declared <= set(self.parts)
        related = {target for name in self.parts if name.endswith(".rels") for target in self._targets(name)}
        assert related <= set(self.parts), related - set(self.parts)
        assert {name for name in self.parts if name.startswith("xl/") and name.endswith(".xml")} <= declared & related

    def _targets(self, part):
        folder = posixpath.dirname(posixpath.dirname(part))
        return [posixpath.normpath(posixpath.join(folder, each.get("Target"))) for each in self.xml(part)]

    def xml(self, part):
        return ElementTree.fromstring(self.parts[part])

    @property
    def initialization(self):
        return self.xml("xl/python.xml").findtext(".//{*}initialization/{*}code")

    def cell(self, address, sheet=1):
        return self.xml(f"xl/worksheets/sheet{sheet}.xml").find(f".//{{*}}c[@r='{address}']")

    def formula(self, address):
        return self.cell(address).findtext("{*}f")

    def value(self, address):
        cell = self.cell(address)
        return cell.findtext("{*}v") or cell.findtext("{*}is/{*}t")

    def python(self, address, sheet=1):
        """The code of one of Excel's Python cells, and the rest of its formula's arguments."""
        cell = self.cell(address, sheet)
        formula = cell.find("{*}f")
        assert (cell.get("cm"), formula.get("t"), formula.get("ref").split(":")[0]) == ("1", "array", address)
        assert formula.text.startswith("_xlfn._xlws.PY(")
        number, rest = formula.text[len("_xlfn._xlws.PY(") : -1].split(",", 1)
        return self.xml("xl/python.xml").findall(".//{*}pythonScript")[int(number)].findtext("{*}code"), rest

    def rich_value(self, address):
        """Its kind and its fields."""
        metadata = self.xml("xl/metadata.xml")
        record = metadata.find("{*}valueMetadata")[int(self.cell(address).get("vm")) - 1][0]
        block = metadata.find("{*}futureMetadata[@name='XLRICHVALUE']")[int(record.get("v"))]
        rich = self.xml("xl/richData/rdrichvalue.xml")[int(block.find(".//{*}rvb").get("i"))]
        structure = self.xml("xl/richData/rdrichvaluestructure.xml")[int(rich.get("s"))]
        values = [each.text for each in rich.findall("{*}v")]
        assert len(values) == len(structure)
        return structure.get("t"), dict(zip((key.get("n") for key in structure), values))

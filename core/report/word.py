"""The report as a Word document."""

import io
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

import docx
import numpy as np
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt, RGBColor

from core.report.document import Block, Drawn, Figure, Heading, Paragraph, ReportTable
from core.tables.output import Sheet
from core.wording import SUBSCRIPT

_FONT = "Times New Roman"
"""Every Word has it, with IPA and tone letters."""
_WIDTH_MM = 175
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_word(
    title: str, blocks: Sequence[Block], labels: Mapping[Block, str], drawn: Mapping[Block, Drawn]
) -> bytes:
    document = _blank(title)
    for block in blocks:
        match block:
            case Heading():
                document.add_heading(_text(block.text), block.level)
            case Paragraph():
                _write(document.add_paragraph(), _text(block.text), block.is_caution)
            case Figure():
                # As one paragraph, so that no page break can part them.
                (
                    both := document.add_paragraph(style="Caption")
                ).paragraph_format.keep_together = True
                both.add_run().add_picture(io.BytesIO(drawn[block].png), width=Mm(_WIDTH_MM))
                _add_caption(both, labels[block], block.caption)
            case ReportTable():
                (
                    above := document.add_paragraph(style="Caption")
                ).paragraph_format.keep_with_next = True
                _add_caption(above, labels[block], block.caption)
                _add_table(document, block.shown)
    document.save(file := io.BytesIO())
    return file.getvalue()


def _blank(title: str) -> Any:
    document: Any = docx.Document()
    page = document.sections[0]
    properties = document.core_properties
    page.page_width = Mm(210)
    page.page_height = Mm(297)
    page.left_margin = page.right_margin = Mm((210 - _WIDTH_MM) / 2)
    page.top_margin = page.bottom_margin = Mm(20)
    properties.author = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    cell = document.styles.add_style("Cell", document.styles["Normal"].type)
    cell.paragraph_format.space_after = cell.paragraph_format.space_before = Pt(1)
    cell.paragraph_format.line_spacing = 1
    sizes = {
        "Normal": 11,
        "Title": 20,
        "Heading 1": 15,
        "Heading 2": 12,
        "Caption": 10,
        "Cell": 8.5,
    }
    for name, size in sizes.items():
        font = document.styles[name].font
        font.name = _FONT
        fonts = font.element.rPr.rFonts.attrib
        for key in [key for key in fonts if key.endswith("Theme")]:
            del fonts[key]  # a theme's font would win over ours
        font.size = Pt(size)
        font.color.rgb = RGBColor(0, 0, 0)
        font.bold = "Heading" in name
    document.add_heading(_text(title), 0)
    return document


def _write(paragraph: Any, text: str, is_bold: bool) -> None:
    for place, piece in enumerate(SUBSCRIPT.split(text)):
        font = paragraph.add_run(piece).font
        font.bold = is_bold
        font.subscript = bool(place % 2) or None


def _add_caption(paragraph: Any, label: str, caption: str) -> None:
    paragraph.add_run(f"{label}. ").bold = True
    paragraph.add_run(_text(caption))


def _add_table(document: Any, sheet: Sheet) -> None:
    rows = [[_text(str(cell)) for cell in row] for row in (sheet.header, *sheet.rows)]
    words = [max(map(len, cell.split()), default=0) for cell in rows[0]]
    longest = np.max([words, *([min(len(cell), 45) for cell in row] for row in rows[1:])], axis=0)
    widths = [Mm(share) for share in _WIDTH_MM * (longest + 4) / np.sum(longest + 4)]
    table = document.add_table(0, len(widths))
    style = document.styles["Cell"]
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    for place, texts in enumerate(rows):
        row = table.add_row()
        sides = []
        if place == 0:
            sides = ["top", "bottom"]
        elif place == len(rows) - 1:
            sides = ["bottom"]
        for cell, text in zip(row.cells, texts, strict=True):
            (paragraph,) = cell.paragraphs
            paragraph.style = style
            paragraph.paragraph_format.keep_with_next = len(rows) <= 30 and place < len(rows) - 1
            _write(paragraph, text, place == 0)
            if sides:
                rules = "".join(f'<w:{side} w:val="single" w:sz="6"/>' for side in sides)
                cell._tc.get_or_add_tcPr().append(_xml("tcBorders", rules))
        row._tr.get_or_add_trPr().append(_xml("cantSplit" if place else "tblHeader"))
    document.add_paragraph(style="Cell")


def _xml(name: str, inside: str = "") -> Any:
    return parse_xml(f"<w:{name} {nsdecls('w')}>{inside}</w:{name}>")


def _text(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)

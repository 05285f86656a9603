"""Tables that the program writes."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from core.errors import InputError
from core.saving import replacing

type Cell = str | int | float

_EXCELS_ROWS = 1_048_575
_ROUNDED = re.compile(r"−?(0|[1-9]\d{0,2}(,\d{3}){0,3})(\.\d+)?")
"""As `wording.rounded` writes a number. `007` is not one."""
_TYPED = re.compile(r"(?=.{,10}$)-?(0|[1-9]\d*)(\.\d*[1-9])?|-\d+\.\d+")
_AS_TEXT = """ style='mso-number-format:"\\@"' sdnum="1033;0;@\""""
"""Tells Excel and LibreOffice not to read a pasted cell as a formula or a date."""


@dataclass(frozen=True)
class Sheet:
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def as_text(self, separator: str = ",") -> str:
        return delimited([self.header, *self.rows], separator)

    def as_csv(self) -> bytes:
        """Excel needs the byte-order mark to show IPA."""
        return self.as_text().encode("utf-8-sig")

    def as_html(self) -> str:
        """For the clipboard, from which Word makes it a table."""

        def cell(value: Cell) -> str:
            if isinstance(value, str):
                return f"<td{_AS_TEXT}>{escape(value)}</td>"
            return f"<td>{_written(value)}</td>"

        rows = (f"<tr>{''.join(map(cell, row))}</tr>" for row in (self.header, *self.rows))
        return f'<meta charset="utf-8"><table>{"".join(rows)}</table>'

    def with_numbers(self, are_typed: bool = False) -> Sheet:
        """With text that is plainly a number as one. In what a user typed, `1,234` is not."""
        pattern = _TYPED if are_typed else _ROUNDED

        def number(cell: Cell) -> Cell:
            if isinstance(cell, str) and pattern.fullmatch(cell):
                return float(cell.replace("−", "-").replace(",", ""))
            return cell

        return Sheet(self.header, [list(map(number, row)) for row in self.rows])

    def save(self, path: Path) -> None:
        """As a workbook if it is named so, and otherwise as CSV."""
        data = self._as_workbook() if path.suffix.lower() == ".xlsx" else self.as_csv()
        with replacing(path) as file:
            file.write(data)

    def _as_workbook(self) -> bytes:
        import xlsxwriter  # slow to load, and seldom needed

        if len(self.rows) > _EXCELS_ROWS:
            raise InputError(
                f"A workbook holds only {_EXCELS_ROWS:,} rows. Save this table as CSV."
            )
        with xlsxwriter.Workbook(file := io.BytesIO(), {"constant_memory": True}) as book:
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            for row, cells in enumerate((self.header, *self.rows)):
                for column, cell in enumerate(cells):
                    if isinstance(cell, str):
                        sheet.write_string(row, column, cell)
                    elif math.isfinite(cell):
                        sheet.write_number(row, column, cell)
        return file.getvalue()


def delimited(rows: Iterable[Sequence[Cell]], separator: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows([_written(cell) for cell in row] for row in rows)
    return text.getvalue()


def _written(cell: Cell) -> str:
    if isinstance(cell, str):
        # A spreadsheet would run these as formulas. The apostrophe keeps them text.
        return "'" + cell if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
    return f"{cell:.9g}" if math.isfinite(cell) else ""

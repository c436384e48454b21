"""A table as CSV or XLSX, where users' text never becomes a formula or a link."""

import codecs
import io

from django.http import FileResponse

from nerboard.competitions.downloads import attachment
from nerboard.results.exports import format_named
from nerscore.tables import Table, render


def as_csv(table: Table) -> bytes:
    return render(table, "csv").encode()


def send_export(name: str, content: bytes, for_script: bool) -> FileResponse:
    extension = name.rpartition(".")[2]
    if extension == "csv" and not for_script:
        content = codecs.BOM_UTF8 + content  # or Excel would not read it as UTF-8
    return attachment(content, name, format_named(extension).content_type)


def as_xlsx(table: Table) -> bytes:
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        page = workbook.add_worksheet()
        bold, two_decimals = workbook.add_format({"bold": True}), workbook.add_format({"num_format": "0.00"})
        for row_number, row in enumerate([table.columns, *table.rows]):
            for column, cell in enumerate(row):
                # Never `write`: it makes a formula of "{=…}" whatever the workbook's options say.
                if isinstance(cell, str):
                    page.write_string(row_number, column, cell, None if row_number else bold)
                elif cell is not None:
                    page.write_number(
                        row_number, column, cell, two_decimals if isinstance(cell, float) else None
                    )
        page.freeze_panes(1, 0)
        page.autofit()
    return file.getvalue()

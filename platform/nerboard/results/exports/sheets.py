"""A table as CSV or XLSX, where users' text never becomes a formula or a link."""

import io

from nerscore.tables import Table, render


def as_csv(table: Table) -> bytes:
    return render(table, "csv").encode()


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

"""A module for each file format, with its reader and its writer. `files/format_table.py` lists them."""

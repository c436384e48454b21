"""Schemes are data. The built-in ones are the TOML files beside this module."""

"""Comparing systems: the statistics, tables and figures of an overview paper."""

"""The nerscore command."""

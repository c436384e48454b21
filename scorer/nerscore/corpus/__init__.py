"""A text with its spans under a scheme: building one from a parsed file, and storing it."""

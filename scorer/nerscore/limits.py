"""Input past these limits is refused."""

MOST_BYTES = 200_000_000
MOST_DEPTH = 32
MOST_CLASSES = 1000
LONGEST_CLASS = 100

TOO_DEEP = f"entities nest more than {MOST_DEPTH} deep, which is the limit. Look for ones that never end"
TOO_MANY_CLASSES = (
    f"the file has more than {MOST_CLASSES:,} classes, which is the limit. "
    "Check that its labels are classes, without ids or scores"
)

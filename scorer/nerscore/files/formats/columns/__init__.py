"""Files with a row for each token: CoNLL, GermEval, CSV, CoNLL-U and tags alone.

`reader` goes through the steps: `separators` cuts the file into a `grid`, `layout` says which column is
which, `rows` finds the rows that are tokens, and `tag_columns` chooses the tags to score.
"""

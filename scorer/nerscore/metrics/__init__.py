"""A metric is a view, which says which spans count, and a matcher, which says which are right."""

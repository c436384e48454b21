"""A metric is a view (which entities count), a matcher (which are right) and an average."""

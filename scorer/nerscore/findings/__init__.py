"""What a comparison finds, as numbers without names: ranks, intervals, tests, overlap and errors."""

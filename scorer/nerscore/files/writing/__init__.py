"""What the writers share, and the writers of column files."""

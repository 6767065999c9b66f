"""What the Online tab shows: TCM's run, and its replay."""

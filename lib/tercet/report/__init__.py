"""The HTML reports: one frame, and the sections that each method puts in it."""

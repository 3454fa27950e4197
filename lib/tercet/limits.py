"""Sizes past which input is refused. Each is far above real use; the manual lists them."""

READINGS_PER_PATIENT = 20_000_000
FIELD_BYTES = 1_000_000
STUDY_FILE_BYTES = 1_000_000
STUDY_FILE_NESTING = 20
EXPRESSION_CHARACTERS = 10_000
EXPRESSION_DEPTH = 100
"""Of brackets, operators and derived values within one another."""
ROWS_PER_STAY = 1_000_000
TENSOR_COLUMNS = 1_000_000
ARCHIVE_EXPANSION = 500
"""How many times larger than its archive the content may be."""
STAY_YEARS = 60
"""Times within a stay are 32-bit seconds."""

description: What became of every row. A source table's counts add up to the rows read from it (filled cells, for a wide table).
columns:
  source_table: {type: string, required: true, comment: The table in the source.}
  reason: {type: string, required: true, comment: "used, or why the rows were left out."}
  rows: {type: long, required: true, comment: How many.}

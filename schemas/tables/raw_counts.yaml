description: The rows that were left out or found odd while the source was read, and those that the stays were made from. Use row_counts and data_quality.
columns:
  label: {type: string, required: true, comment: "The source table and what the rows say they are, as JSON."}
  reason: {type: string, required: true, comment: "used, why the rows were left out, or what is odd in them."}
  fate: {type: string, required: true, comment: "used, left out, rejected or odd."}
  rows: {type: long, required: true, comment: How many.}

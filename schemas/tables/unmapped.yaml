description: Items that the dictionary does not know, most frequent first.
columns:
  source_table: {type: string, required: true, comment: The table in the source.}
  system: {type: string, comment: "The dictionary's list of ids that the item would go in; null for a plain name."}
  item: {type: string, comment: "The source's id."}
  label: {type: string, comment: What the source calls it.}
  rows: {type: long, required: true, comment: How many rows have it.}
  kept: {type: boolean, required: true, comment: Whether it was kept as a concept of its own.}

description: Measurements that the dictionary does not know, with one row for each unit, and drugs that were not recognised. The most frequent come first.
columns:
  source_table: {type: string, required: true, comment: The table in the source.}
  system: {type: string, comment: "The dictionary's list of ids that the item would go in; null for a plain name."}
  item: {type: string, comment: "The source's id."}
  label: {type: string, comment: "What the source calls it; for a drug, the name of its event."}
  rows: {type: long, required: true, comment: How many rows have it.}
  kept: {type: boolean, required: true, comment: Whether it was kept as a concept or event of its own.}
  kind: {type: string, comment: measurement or drug.}
  specimen: {type: string, comment: The specimen that the rows state.}
  loinc: {type: string, comment: The code that the rows state.}
  unit: {type: string, comment: The unit that the rows state.}
  why: {type: string, comment: Why a name was not mapped.}
  low: {type: double, comment: "The 10th percentile of the training patients' values, to two digits; null for fewer than five patients."}
  median: {type: double, comment: Their median.}
  high: {type: double, comment: Their 90th percentile.}

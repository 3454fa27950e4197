description: Rows that could not be read or believed. Unmapped items, repeats and rows that the source itself withdraws are only counted, in row_counts.
partitioned: true
columns:
  patient_id: {type: string, required: true, comment: The patient.}
  source_table: {type: string, required: true, comment: Where the row came from.}
  item: {type: string, comment: "The source's id or name."}
  concept: {type: string, comment: The concept that the item maps to.}
  time: {type: string, comment: "As the source spells it, or in UTC once it has been read."}
  value: {type: string, comment: "As the source gives it, before any conversion."}
  unit: {type: string, comment: "The row's unit."}
  reason: {type: string, required: true, comment: Why the row was left out.}

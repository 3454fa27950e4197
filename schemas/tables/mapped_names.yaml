description: The names and LOINC codes that were mapped to a concept, and why, most frequent first. Items that the dictionary lists by id are not here.
columns:
  source_table: {type: string, required: true, comment: The table in the source.}
  name: {type: string, comment: What the source calls the test.}
  specimen: {type: string, comment: The specimen that the rows state.}
  loinc: {type: string, comment: The code that the rows state.}
  unit: {type: string, comment: The unit that the rows state.}
  concept: {type: string, required: true, comment: The concept that they were mapped to.}
  why: {type: string, comment: The evidence. Values count only if they are training patients'.}
  rows: {type: long, required: true, comment: How many rows have it.}

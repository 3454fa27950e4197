description: The concepts found in the source, over all patients.
columns:
  concept: {type: string, required: true, comment: The name used in every other table.}
  label: {type: string, required: true, comment: What a clinician calls it.}
  unit: {type: string, comment: The unit of its values.}
  used: {type: long, required: true, comment: Rows in measurements.}
  rejected: {type: long, required: true, comment: Rows in rejects.}

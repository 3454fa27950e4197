description: The stays that are not in the cohort.
columns:
  stay_id: {type: string, required: true, comment: The stay.}
  reason: {type: string, required: true, comment: The rule that took its last row.}

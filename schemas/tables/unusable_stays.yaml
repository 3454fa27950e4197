description: Rows of the source's stays that lack a patient or a start, and so are not in stays.
columns:
  stay_id: {type: string, required: true, comment: The stay.}
  reason: {type: string, required: true, comment: What it lacks.}

description: Rows of the source's stays that lack a patient or a start, or end before they start, and so are not in stays.
columns:
  stay_id: {type: string, required: true, comment: The stay.}
  reason: {type: string, required: true, comment: What is wrong with it.}

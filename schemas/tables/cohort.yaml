description: The stays that the study is about.
columns:
  stay_id: {type: string, required: true, comment: The stay.}
  patient_id: {type: string, required: true, comment: The patient.}
  outcome: {type: int, comment: 1 or 0; null only when scoring new data.}
  split: {type: string, required: true, comment: train or test.}

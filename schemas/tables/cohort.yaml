description: The stays that have a row in task_rows.
columns:
  stay_id: {type: string, required: true, comment: The stay.}
  patient_id: {type: string, required: true, comment: The patient.}
  outcome: {type: int, comment: The highest outcome among its rows; null where none has one.}
  split: {type: string, required: true, comment: train or test.}

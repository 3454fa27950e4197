description: The hourly tensor of each task row, over the hours before its time.
partitioned: true
columns:
  stay_id: {type: string, comment: As in task_rows.}
  patient_id: {type: string, required: true, comment: The patient.}
  outcome: {type: int, comment: 1 or 0.}
  split: {type: string, required: true, comment: train or test.}
  x: {type: array<float>, required: true, comment: "Concepts x hours x (mean, min, max, std, skew), flattened in that order; NaN where there is no value. The first rows of dataset_columns name each position."}
  time: {type: timestamp, required: true, comment: The prediction's time.}

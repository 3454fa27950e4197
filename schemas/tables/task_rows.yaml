description: One row for each prediction that the task asks for.
partitioned: true
columns:
  patient_id: {type: string, required: true, comment: The patient.}
  stay_id: {type: string, comment: The stay; null for a row of a task's table that is outside all stays.}
  time: {type: timestamp, required: true, comment: When the prediction is made. Its inputs were known before this.}
  outcome: {type: int, comment: 1 or 0; null where a task's table gives none.}
  split: {type: string, required: true, comment: "train or test, the same for all of a patient's rows."}

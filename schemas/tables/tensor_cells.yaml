description: The tensors in long form, one row for each hour in which a concept has a value.
partitioned: true
columns:
  stay_id: {type: string, comment: As in task_rows.}
  patient_id: {type: string, required: true, comment: The patient.}
  concept: {type: string, required: true, comment: The concept.}
  hour: {type: int, required: true, comment: "Slot h runs from h hours after the tensor's beginning up to, not including, h + 1. The last slot ends at the row's time."}
  mean: {type: float, required: true, comment: Of the values in the slot.}
  min: {type: float, required: true, comment: The lowest.}
  max: {type: float, required: true, comment: The highest.}
  std: {type: float, required: true, comment: Population standard deviation; 0 for equal values.}
  skew: {type: float, required: true, comment: Population skew; 0 for equal values.}
  time: {type: timestamp, required: true, comment: The prediction's time.}

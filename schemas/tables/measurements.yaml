description: Clean readings of every patient who has a stay, inside a stay or not. Sorted by patient, concept and time.
partitioned: true
columns:
  patient_id: {type: string, required: true, comment: The patient.}
  stay_id: {type: string, comment: The stay that the reading is in; null outside all stays.}
  concept: {type: string, required: true, comment: The analyte and specimen.}
  time: {type: timestamp, required: true, comment: "When it was drawn. With only a date, that day's last second."}
  date_only: {type: boolean, required: true, comment: Whether the source gave only a date.}
  available_time: {type: timestamp, comment: "When the result was stored, where the source says."}
  replaced_time: {type: timestamp, comment: When a revision replaced this result; null for the final one.}
  value: {type: double, required: true, comment: "In the concept's unit."}
  comparator: {type: string, comment: "<, <=, > or >= for a censored result."}

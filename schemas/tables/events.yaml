description: Drugs and procedures of every patient who has a stay, inside a stay or not. Sorted by patient, name and time.
partitioned: true
columns:
  patient_id: {type: string, required: true, comment: The patient.}
  stay_id: {type: string, comment: The stay that the event is in; null outside all stays.}
  name: {type: string, required: true, comment: "The normalised name. An administration's ends in (given)."}
  kind: {type: string, required: true, comment: "prescription, administration, procedure or other."}
  time: {type: timestamp, required: true, comment: "When it happened. With only a date, that day's last second."}
  date_only: {type: boolean, required: true, comment: Whether the source gave only a date.}
  available_time: {type: timestamp, comment: "When it was recorded, where the source says."}
  end_time: {type: timestamp, comment: "When an infusion, order or procedure ended, where the source says. A bare rate lasts until a later one is known, within a limit."}
  amount: {type: double, comment: "How much was given or ordered, in `amount_unit`."}
  amount_unit: {type: string, comment: "The same for all rows of one drug."}
  rate: {type: double, comment: "How fast it ran from `time` on, in `rate_unit`."}
  rate_unit: {type: string, comment: "The same for all rows of one drug; by weight where that is the custom."}

description: The index procedure of each patient in the cohort, with the kidney injury that followed where that is the outcome.
columns:
  stay_id: {type: string, required: true, comment: "The stay that the procedure is in, or else the patient's nearest."}
  patient_id: {type: string, required: true, comment: The patient.}
  time: {type: timestamp, required: true, comment: "When it was done. With only a date, that day's last second."}
  date_only: {type: boolean, required: true, comment: Whether the source gave only a date.}
  baseline: {type: double, comment: "The latest creatinine before it, in mg/dL."}
  peak: {type: double, comment: "The highest creatinine in the days after it, in mg/dL."}
  new_dialysis: {type: boolean, comment: Whether dialysis began in those days.}
  aki_stage: {type: int, comment: "0 for no injury, or 1 to 3, by the paper's rule, which is not KDIGO."}

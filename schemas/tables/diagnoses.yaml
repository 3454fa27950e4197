description: Coded diagnoses. They are made after discharge, so they may select a cohort but are never inputs for their own stay.
partitioned: true
columns:
  patient_id: {type: string, required: true, comment: The patient.}
  stay_id: {type: string, comment: The stay that the source names.}
  admission_id: {type: string, comment: The admission that the source names.}
  system: {type: string, required: true, comment: "icd9, icd10, snomed or text."}
  code: {type: string, required: true, comment: As the source spells it.}
  time: {type: timestamp, comment: "When it was recorded, where the source says. With only a date, that day's last second."}

description: What a pattern may ask about each of the study's rows. A missing value has no row.
columns:
  stay_id: {type: string, comment: "As in task_rows, or a ready table's id."}
  variable: {type: string, required: true, comment: The name that conditions use.}
  number: {type: double, comment: The value of a numeric variable.}
  category: {type: string, comment: "The value of any other, in lower case."}
  patient_id: {type: string, required: true, comment: The patient.}
  time: {type: timestamp, comment: "The prediction's time; null for a row of a ready table."}
  row: {type: long, required: true, comment: "The row's place in order of stay and time, from 0."}

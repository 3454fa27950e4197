description: The cohort's rules in order, with what each left.
columns:
  step: {type: int, required: true, comment: 0 for all stays.}
  rule: {type: string, required: true, comment: What a row or its stay must meet.}
  stays: {type: long, required: true, comment: Stays that remain.}
  patients: {type: long, required: true, comment: Patients that remain.}
  removed: {type: long, required: true, comment: Stays that this rule left with no row.}
  rows: {type: long, comment: Task rows that remain.}
  removed_rows: {type: long, comment: Task rows that this rule removed.}
  training_stays: {type: long, comment: Training stays that remain.}
  training_rows: {type: long, comment: Training rows that remain.}

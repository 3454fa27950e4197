description: The cohort's rules in order, with what each left.
columns:
  step: {type: int, required: true, comment: 0 for all stays.}
  rule: {type: string, required: true, comment: What a stay must meet.}
  stays: {type: long, required: true, comment: Stays that remain.}
  patients: {type: long, required: true, comment: Patients that remain.}
  removed: {type: long, required: true, comment: Stays that this rule removed.}

description: One row for each stay and period with a reading, or for each row of the study's task, holding only what was known by its time.
partitioned: true
columns:
  stay_id: {type: string, required: true, comment: The stay or enrolment.}
  patient_id: {type: string, required: true, comment: The patient.}
  split: {type: string, required: true, comment: train or test.}
  period: {type: int, required: true, comment: "The period's number in the stay, from 1."}
  time: {type: timestamp, required: true, comment: "When the period's last reading was known, or the time of the task's row."}
  label: {type: tinyint, comment: "1 where an alert was needed, 0 where not; null where unknown."}
  rule_level: {type: tinyint, required: true, comment: "The highest level of the rules that fired, from 1 to 8."}
  rule_alert: {type: boolean, required: true, comment: Whether that level is 4 or more.}
  rules: {type: string, required: true, comment: "The rules that fired, separated by semicolons."}
  measures: {type: "map<string,double>", required: true, comment: "What the rules test, by name; a missing one is absent."}
  inputs: {type: "array<float>", required: true, comment: "The model's inputs, in the order of alert_inputs; NaN is missing."}
  draw: {type: double, required: true, comment: "A seeded number from 0 to 1, by which samples are drawn."}

description: Every labelled incident, scored by a model that has not seen its patient.
columns:
  stay_id: {type: string, required: true, comment: The stay or enrolment.}
  patient_id: {type: string, required: true, comment: The patient.}
  period: {type: int, required: true, comment: "The period's number in the stay, from 1."}
  time: {type: timestamp, comment: As in incidents.}
  split: {type: string, required: true, comment: "train (scored out of fold) or test (scored by the saved model)."}
  fold: {type: int, comment: "A training patient's fold, from 0."}
  label: {type: tinyint, required: true, comment: "1 where an alert was needed, 0 where not."}
  rule_level: {type: tinyint, required: true, comment: "The rules' level, from 1 to 8."}
  rule_alert: {type: boolean, required: true, comment: Whether the rules raise an alert.}
  probability: {type: double, required: true, comment: "That the label is 1, at the true prevalence."}
  alert: {type: boolean, required: true, comment: "Whether the model raises an alert, or the level is never silenced."}

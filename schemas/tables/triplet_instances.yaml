description: The instances, in training stays, of the triplets that the study names under triplets.instances.
partitioned: true
columns:
  stay_id: {type: string, required: true, comment: The stay.}
  patient_id: {type: string, required: true, comment: The patient.}
  outcome: {type: int, required: true, comment: 1 or 0.}
  event: {type: string, required: true, comment: The drug or procedure.}
  concept: {type: string, required: true, comment: What was measured.}
  event_time: {type: timestamp, required: true, comment: "The first such event between the two readings; with only a date, the day's end."}
  date_only: {type: boolean, required: true, comment: Whether that event has only a date.}
  before_time: {type: timestamp, required: true, comment: When the reading before was drawn.}
  after_time: {type: timestamp, required: true, comment: When the reading after was drawn.}
  before_value: {type: double, required: true, comment: "Its value, or the mean of several at one time."}
  after_value: {type: double, required: true, comment: The same for the reading after.}
  before_bin: {type: int, required: true, comment: Counted from 0.}
  after_bin: {type: int, required: true, comment: Counted from 0.}
  change: {type: string, required: true, comment: "decrease, same or increase."}
  hours_before: {type: double, required: true, comment: "From the reading before to the event, or to its day's start."}
  hours_after: {type: double, required: true, comment: "From the event, or its day's end, to the reading after."}

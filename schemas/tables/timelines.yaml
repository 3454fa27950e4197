description: One row for each stay in the cohort, with its readings sorted by concept and time, and its events by name and time. Times are seconds from the start.
partitioned: true
columns:
  stay_id: {type: string, required: true, comment: The stay.}
  patient_id: {type: string, required: true, comment: The patient.}
  start: {type: timestamp, required: true, comment: When the stay began.}
  outcome: {type: int, comment: 1 or 0.}
  split: {type: string, required: true, comment: train or test.}
  age: {type: double, comment: As in stays.}
  sex: {type: string, comment: As in stays.}
  race: {type: string, comment: As in stays.}
  site: {type: string, comment: As in stays.}
  ward: {type: string, comment: As in stays.}
  covariates: {type: "map<string,string>", comment: As in stays.}
  first_day_end: {type: int, required: true, comment: The last second of the calendar day on which the stay began.}
  cutoff: {type: int, required: true, comment: Inputs come from before this second.}
  concepts: {type: array<string>, required: true, comment: The concepts that have readings.}
  concept_readings: {type: array<int>, required: true, comment: How many readings each of them has.}
  reading_time: {type: array<int>, required: true, comment: When each was drawn; negative in the lookback.}
  reading_value: {type: array<double>, required: true, comment: "In the concept's unit."}
  reading_flags: {type: array<tinyint>, required: true, comment: "The sum of 1 (date only), 2 (<), 4 (>), 8 (not what was known just before the cutoff) and 16 (later revised)."}
  event_name: {type: array<string>, required: true, comment: Each event.}
  event_kind: {type: array<tinyint>, required: true, comment: "0 prescription, 1 administration, 2 procedure, 3 other."}
  event_time: {type: array<int>, required: true, comment: "When it happened; with only a date, the day's end."}
  event_begin: {type: array<int>, required: true, comment: "The same; with only a date, the day's start."}
  event_day_end: {type: array<int>, required: true, comment: The last second of its calendar day.}
  event_flags: {type: array<tinyint>, required: true, comment: The sum of 1 (date only) and 8 (not known before the cutoff).}

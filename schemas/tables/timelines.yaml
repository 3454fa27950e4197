description: One row for each patient, with all stays, readings, events and diagnoses as arrays. Times of readings, events and diagnoses are seconds since 1970.
partitioned: true
format_version: 2
columns:
  patient_id: {type: string, required: true, comment: The patient.}
  split: {type: string, required: true, comment: train or test.}
  stay_id: {type: array<string>, required: true, comment: "The patient's stays, in order of start."}
  stay_admission_id: {type: array<string>, required: true, comment: As in stays.}
  stay_start: {type: array<timestamp>, required: true, comment: As in stays.}
  stay_end: {type: array<timestamp>, required: true, comment: As in stays.}
  stay_outcome: {type: array<int>, required: true, comment: As in stays.}
  stay_death_time: {type: array<timestamp>, required: true, comment: As in stays.}
  stay_age: {type: array<double>, required: true, comment: As in stays.}
  stay_sex: {type: array<string>, required: true, comment: As in stays.}
  stay_race: {type: array<string>, required: true, comment: As in stays.}
  stay_site: {type: array<string>, required: true, comment: As in stays.}
  stay_ward: {type: array<string>, required: true, comment: As in stays.}
  stay_moved: {type: array<boolean>, required: true, comment: As in stays.}
  stay_covariates: {type: "array<map<string,string>>", required: true, comment: As in stays.}
  stay_apache_iva: {type: array<double>, required: true, comment: As in stays.}
  concepts: {type: array<string>, required: true, comment: The concepts that have readings.}
  concept_readings: {type: array<int>, required: true, comment: How many readings each of them has.}
  reading_stay: {type: array<int>, required: true, comment: "For each reading, by concept and time: the position of its stay, or -1."}
  reading_time: {type: array<long>, required: true, comment: When it was taken.}
  reading_known: {type: array<int>, required: true, comment: How many seconds later it was known.}
  reading_replaced: {type: array<int>, required: true, comment: How many seconds later a revision replaced it; -1 for a final result.}
  reading_value: {type: array<double>, required: true, comment: "In the concept's unit."}
  reading_flags: {type: array<tinyint>, required: true, comment: "The sum of 1 (date only), 2 (<) and 4 (>)."}
  event_name: {type: array<string>, required: true, comment: "Each event, by name and time."}
  event_stay: {type: array<int>, required: true, comment: "The position of its stay, or -1."}
  event_kind: {type: array<tinyint>, required: true, comment: "0 prescription, 1 administration, 2 procedure, 3 other."}
  event_time: {type: array<long>, required: true, comment: "When it happened; with only a date, the day's end."}
  event_known: {type: array<long>, required: true, comment: When it was known.}
  event_end: {type: array<long>, required: true, comment: When it ended; its time where the source gives no end.}
  event_amount: {type: array<double>, required: true, comment: As in events; NaN where unknown.}
  event_rate: {type: array<double>, required: true, comment: As in events; NaN where unknown.}
  event_flags: {type: array<tinyint>, required: true, comment: 1 where it has only a date.}
  diagnosis_code: {type: array<string>, required: true, comment: "Each diagnosis, as system:code."}
  diagnosis_stay: {type: array<int>, required: true, comment: "The position of its admission's last stay, or -1."}
  diagnosis_time: {type: array<long>, required: true, comment: When its admission began.}
  diagnosis_known: {type: array<long>, required: true, comment: When its admission was over and it had been recorded.}

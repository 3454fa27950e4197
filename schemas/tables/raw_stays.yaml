description: The stays as they were read, before the split and before padded dates are placed. Use stays.
partitioned: true
format_version: 2
columns:
  stay_id: {type: string, required: true, comment: "The source's id of the stay."}
  patient_id: {type: string, required: true, comment: "The source's id of the patient."}
  admission_id: {type: string, comment: The hospital admission that the stay is part of.}
  start: {type: timestamp, required: true, comment: When the stay began.}
  end: {type: timestamp, comment: When it ended; null while it lasts.}
  outcome: {type: int, comment: "1 or 0 (in-hospital death by default); null where unknown or contradictory."}
  death_time: {type: timestamp, comment: "When the patient died, where known."}
  age: {type: double, comment: Years at the start. An age hidden as above 89 is 90.}
  sex: {type: string, comment: "female, male or null."}
  race: {type: string, comment: "white, black, asian, hispanic, multi, other or null."}
  site: {type: string, comment: The hospital or record system.}
  ward: {type: string, comment: The first ward or unit.}
  moved: {type: boolean, comment: Whether the last ward or unit differs from the first.}
  covariates: {type: "map<string,string>", comment: "Further facts known at the start, by name."}
  apache_iva: {type: double, comment: "The risk of death in hospital by APACHE IVa, where the source gives it. Only ever a comparator."}
  split: {type: string, comment: "The side that the source itself gives, if any."}

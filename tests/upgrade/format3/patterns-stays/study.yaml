format_version: 1
synthetic: true
method: patterns
output: out
spark: {buckets: 1}
source:
  kind: tables
  stays: ../ward/stays.csv.gz
  measurements: ../ward/measurements.csv.gz
  events: ../ward/events.csv.gz
  diagnoses: ../ward/diagnoses.csv.gz
  covariates: [diabetes, lvef]
patterns:
  search: {max_conditions: 4, cuts: 4, beam: 4}
  learners: false

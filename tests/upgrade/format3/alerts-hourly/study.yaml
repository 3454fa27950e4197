format_version: 1
synthetic: true
method: alerts
output: out
spark: {buckets: 1}
source:
  kind: tables
  stays: ../ward/stays.csv.gz
  measurements: ../ward/measurements.csv.gz
  events: ../ward/events.csv.gz
  diagnoses: ../ward/diagnoses.csv.gz
  covariates: [diabetes, lvef]
alerts:
  period: hour
  rules: rules.yaml
  labels: {events: [outcome], horizon: 24 hours}
  inputs: {vitals: [heart_rate, respiratory_rate], windows: [12 hours], events_within: 24 hours, most_variables: 6}
  training: {trials: 1, folds: 3, search: {depth: [3], rounds: [20]}}
  drop_one: 1

format_version: 1
synthetic: true
method: triplets
output: out
spark: {buckets: 1}
source:
  kind: tables
  stays: ../ward/stays.csv.gz
  measurements: ../ward/measurements.csv.gz
  events: ../ward/events.csv.gz
  diagnoses: ../ward/diagnoses.csv.gz
  covariates: [diabetes, lvef]
task:
  at: {every: 12h, until: 48h}
  outcome: {when: stay_outcome}
features: {low_potassium: "min(potassium, 24h)", sirs: sirs}
tensors: {concepts: 4}
models: {train: [default], folds: 3, bootstrap: 100}

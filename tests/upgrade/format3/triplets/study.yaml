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
concepts:
  potassium: {normal: [3.6, 5.0]}
triplets: {min_count: 5, min_patients: 5}
tensors: {concepts: 4, subset: labs+demo+events+triples}
models: {folds: 3, bootstrap: 100, xgboost: {trees: 20}}

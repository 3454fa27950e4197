format_version: 1
synthetic: true
method: alerts
output: out
spark: {buckets: 1}
source:
  kind: tables
  stays: ../home/enrolments.csv.gz
  measurements: [../home/home_readings.csv.gz, ../home/clinic.csv.gz]
  events: ../home/prescriptions.csv.gz
  covariates: [diabetes, smoking]
alerts:
  period: day
  readings_until: "12:00"
  rules: rules.yaml
  limits: ../home/limits.csv.gz
  labels: {file: ../home/adjudication.csv.gz}
  training: {trials: 1, folds: 3, search: {depth: [3], rounds: [20]}}
  drop_one: 1

# Invented patients. No open data on home monitoring in heart failure was found, so this cohort has only the
# size and prevalence of a real one. Nothing here is evidence about real patients.
format_version: 1
title: Synthetic heart-failure monitoring
synthetic: true
method: alerts
source:
  kind: tables
  stays: data/enrolments.csv
  measurements: [data/home_readings.csv, data/clinic.csv]
  events: data/prescriptions.csv
  covariates: [diabetes, atrial_fibrillation, kidney_disease, smoking]
output: out

alerts:
  period: day
  readings_until: "12:00"
  rules: rules.yaml
  limits: data/limits.csv
  labels: {file: data/adjudication.csv}
  training: {trials: 4}

# Invented patients, with the margins of a published catheterisation cohort. Nothing here is evidence about real ones.
format_version: 1
title: Kidney injury after cardiac catheterisation
synthetic: true
method: patterns
source:
  kind: tables
  stays: data/stays.csv
  measurements: data/measurements.csv
  events: data/events.csv
  diagnoses: data/diagnoses.csv
  covariates: [anaemia, diabetes, heart_failure, hypotension, prior_infarction, hypercholesterolaemia,
               urgent_pci, hypertension, balloon_pump, contrast_volume]
output: out
split: {by: date, test_fraction: 0.3}

patterns:
  procedure:
    events: [cardiac catheterisation]
  search:
    objective: ranking        # or gmean, the paper's
    max_conditions: 11
    per_variable: 1
    # pin: [age > 70]
    # forbid: [sex]
  # The 16 variables hold no clearance and no acute infarction, so the nearest stand in.
  score_inputs: {clearance: egfr, acute_infarction: urgent_pci}
  # On, to show the whole report. In a real study leave it off, and run `tercet pattern evaluate` after the last edit.
  evaluate: true

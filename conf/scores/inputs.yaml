# What the published scores ask for. A variable with the input's name or an alias is found by itself;
# `patterns.score_inputs` names any other. An input without units is yes or no.
# The first unit is the scores' own. `median` is where a cohort's median lies in that unit (model-labelled).
format_version: 1
inputs:
  age: {units: {years: {median: [1, 110]}}}
  hypotension: {}
  hypertension: {}
  diabetes: {aliases: [diabetes_mellitus]}
  anaemia: {aliases: [anemia]}
  heart_failure: {aliases: [chf, congestive_heart_failure]}
  balloon_pump: {aliases: [iabp]}
  prior_infarction: {aliases: [mi_history, prior_mi]}
  acute_infarction: {aliases: [ami, acute_mi]}
  urgent_pci: {}
  contrast_volume: {aliases: [contrast_ml], units: {mL: {median: [10, 1000]}}}
  egfr: {aliases: [gfr], units: {mL/min: {median: [5, 200]}}}
  clearance: {aliases: [creatinine_clearance, crcl], units: {mL/min: {median: [5, 200]}}}
  lvef:
    aliases: [ejection_fraction]
    units: {percent: {median: [10, 90]}, a fraction: {factor: 100, median: [0.1, 0.9]}}
  creatinine:
    units: {mg/dL: {median: [0.2, 12]}, µmol/L: {factor: 0.011312217, median: [20, 1100]}}
  hdl:
    aliases: [hdl_c, hdl_cholesterol, cholesterol_hdl]
    units: {mmol/L: {median: [0.3, 4]}, mg/dL: {factor: 0.02586, median: [12, 150]}}

format_version: 1
name: Gao
source: Points from secondary sources, not checked against the original paper. The threshold is the case study's.
threshold: "> 5"
components:
  age: {input: age, bands: {"> 60": 2}}
  hypertension: {input: hypertension, points: 2}
  acute infarction: {input: acute_infarction, points: 2}
  heart failure: {input: heart_failure, points: 2}
  balloon pump: {input: balloon_pump, points: 4}
  kidney function: {input: egfr, bands: {"< 30": 6, "< 50": 3, "< 70": 2, "< 90": 1}}
  contrast: {input: contrast_volume, bands: {"> 300": 3, "> 100": 1}}

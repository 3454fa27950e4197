format_version: 1
name: Mehran
source: Points from secondary sources, not checked against the original paper. The threshold is the case study's.
threshold: "> 7.8"
components:
  hypotension: {input: hypotension, points: 5}
  balloon pump: {input: balloon_pump, points: 5}
  heart failure: {input: heart_failure, points: 5}
  age: {input: age, bands: {"> 75": 4}}
  anaemia: {input: anaemia, points: 3}
  diabetes: {input: diabetes, points: 3}
  # In proportion, so 150 mL is 1.5 points: a threshold of 7.8 implies fractions.
  contrast: {input: contrast_volume, per: 100}
  # The score has two forms. One or the other counts, never both.
  kidney function:
    input: egfr
    bands: {"< 20": 6, "< 40": 4, "< 60": 2}
    failing_that: {input: creatinine, bands: {"> 1.5": 4}}

format_version: 1
synthetic: true
method: patterns
output: out
spark: {buckets: 1}
patterns:
  table: {file: ../cohort/cohort.csv, id: MRN, outcome: AKI}
  search: {max_conditions: 4}
  learners: false

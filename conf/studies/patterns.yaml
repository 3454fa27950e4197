split:
  # by: date                  # the latest patients are the test patients; needs real dates
  test_fraction: 0.3

patterns:
  # Rows are the cohort's stays, each summarised over its first 48 hours. For kidney injury after a procedure:
  # procedure:
  #   events: [CT scan]       # each patient's first
  #   variables:              # by default age, sex, the covariates and each concept's latest reading
  #     age: {covariate: age}
  #     creatinine: {concept: creatinine}
  #     diabetes: {diagnoses: [icd9:250, icd10:E11]}
  #     on_furosemide: {events: [furosemide], hours: 48}
  search:
    objective: ranking        # or gmean, the paper's
    max_conditions: 10
    # per_variable: 1         # by default a variable may count by degrees, through several cuts
    # pin: [age > 70]
    # forbid: [sex, age <=]
  # file: pattern.yaml        # `tercet pattern` and `tercet review` write it
  # evaluate: false           # test figures wait for `tercet pattern evaluate`

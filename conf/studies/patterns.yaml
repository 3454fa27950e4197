split:
  # by: date                  # the latest patients are the test patients; needs real dates
  test_fraction: 0.3

patterns:
  # Rows are those of `task`, by default each stay at hour 48. Variables are summaries of the hours before each row,
  # and any `features`. For kidney injury after a procedure, by the paper's rule, which is not KDIGO:
  # procedure:
  #   events: [CT scan]       # each patient's first
  #   variables:              # by default age, sex, the covariates and each concept's latest reading
  #     age: {covariate: age}
  #     creatinine: {concept: creatinine}
  #     diabetes: {diagnoses: [icd9:250, icd10:E11]}
  #     on_furosemide: {events: [furosemide], hours: 48}
  search:
    objective: ranking        # or gmean, the paper's
    # max_conditions: 10
    # max_variables: 10       # in place of that: a table of points, with up to three bands for each variable
    # per_variable: 1         # by default a variable may count by degrees, through several cuts
    # pin: [age > 70]
    # forbid: [sex, age <=]
  # file: pattern.yaml        # `tercet pattern` and `tercet review` write it
  # evaluate: false           # test figures wait for `tercet pattern evaluate`

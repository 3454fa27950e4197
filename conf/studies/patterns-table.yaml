split:
  test_fraction: 0.3

patterns:
  # One row for each patient. Check the columns below, which were proposed from the headers.
  table:
$columns
    # categorical: [ward_code]
  search:
    objective: ranking        # or gmean, the paper's
    # max_conditions: 10
    # max_variables: 10       # in place of that: a table of points, with up to three bands for each variable
    # per_variable: 1         # by default a variable may count by degrees, through several cuts
    # pin: [age > 70]
    # forbid: [sex, age <=]
  # evaluate: false           # test figures wait for `tercet pattern evaluate`

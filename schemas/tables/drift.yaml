description: Each variable among training and test patients, with the p value of the difference.
columns:
  variable: {type: string, comment: Null for the outcome.}
  level: {type: string, comment: "A category, or yes; null for a number."}
  train_known: {type: long, required: true, comment: Training patients with a value.}
  train_count: {type: long, comment: Those of them at this level.}
  train_mean: {type: double, comment: Of a number.}
  train_sd: {type: double, comment: The sample standard deviation.}
  test_known: {type: long, required: true, comment: Test patients with a value.}
  test_count: {type: long, comment: Those of them at this level.}
  test_mean: {type: double, comment: Of a number.}
  test_sd: {type: double, comment: The sample standard deviation.}
  p: {type: double, comment: "By analysis of variance for a number, else by chi-square with Yates's correction."}

description: What a pattern may ask about each row of the cohort. A missing value has no row.
columns:
  stay_id: {type: string, required: true, comment: "The stay, or a ready table's id."}
  variable: {type: string, required: true, comment: The name that conditions use.}
  number: {type: double, comment: The value of a numeric variable.}
  category: {type: string, comment: "The value of any other, in lower case."}

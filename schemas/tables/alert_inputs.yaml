description: What each place in the inputs of an incident holds.
columns:
  position: {type: int, required: true, comment: "The place in the array, from 0."}
  name: {type: string, required: true, comment: The input.}
  group: {type: string, required: true, comment: "same (period), earlier (periods), rule or record."}
  variable: {type: string, required: true, comment: What it derives from.}
  continuous: {type: boolean, required: true, comment: Whether it is the value of a continuous variable of the record.}

description: The source's rows with their ids, times and numbers read, kept so that another seed, split or task does not read the files again. Only the load stage reads it.
partitioned: true
columns:
  name: {type: string, required: true, comment: "readings, events, diagnoses or rejects."}
  content: {type: binary, required: true, comment: Some of those rows as a compressed Arrow stream.}

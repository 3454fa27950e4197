description: The study's features at each of the task's rows, in a further column under each name. Without `features`, they are the default model's inputs. A condition is 1 or 0, and what is missing is null.
partitioned: true
more_columns: true
columns:
  patient_id: {type: string, required: true, comment: The patient.}
  stay_id: {type: string, comment: As in task_rows.}
  time: {type: timestamp, required: true, comment: As in task_rows.}

# Ready cohorts: conditions that `task.where` and `task.hindsight` can name. Under `where`, a diagnosis counts once its
# admission is over; under `hindsight`, the stay's own admission counts too.
# Model-compiled; no clinician has reviewed this file.
format_version: 1
derived:
  heart_failure:
    label: A diagnosis of heart failure
    value: >-
      diagnosed("icd9:428", "icd9:398.91", "icd9:402.01", "icd9:402.11", "icd9:402.91", "icd9:404.01", "icd9:404.03",
        "icd9:404.11", "icd9:404.13", "icd9:404.91", "icd9:404.93", "icd10:I50", "icd10:I09.81", "icd10:I11.0",
        "icd10:I13.0", "icd10:I13.2", "snomed:84114007", "snomed:42343007", "snomed:88805009", "text:heart failure")
  sepsis:
    label: Sepsis-3 in this stay, or in the three days before now
    value: max(sepsis3) or max(sepsis3, 72h)
  asthma:
    label: A diagnosis of asthma
    value: >-
      diagnosed("icd9:493", "icd10:J45", "snomed:195967001", "snomed:233678006", "text:asthma", "text:asthmaticus")
  kidney_failure:
    label: A diagnosis of end-stage kidney disease or of dependence on dialysis
    value: >-
      diagnosed("icd9:585.6", "icd9:V45.11", "icd10:N18.6", "icd10:Z99.2", "snomed:46177005",
        "text:end stage renal disease", "text:ESRD")

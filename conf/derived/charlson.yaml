# The Charlson index, from the codes of admissions that are over. Each code includes those below it.
# Model-compiled; no clinician has reviewed this file.
format_version: 1
derived:
  charlson:
    label: Charlson index with age
    citation: Charlson et al., J Clin Epidemiol 1994;47:1245-51. A point for each decade of age from 50, up to four.
    value: "charlson_without_age + bands(age, < 50: 0, < 60: 1, < 70: 2, < 80: 3, else: 4)"
    components: [charlson_without_age]
  # With no coded admission on record it is missing, since nothing is known of the patient's diseases.
  charlson_without_age:
    label: Charlson index
    citation: Charlson et al., J Chronic Dis 1987;40:373-83, with the codes of Quan et al., Med Care 2005;43:1130-9.
    value: >-
      cases(has_diagnosis_codes: met(
          charlson_infarction, charlson_heart_failure, charlson_peripheral_vessels, charlson_brain_vessels,
          charlson_dementia, charlson_lungs, charlson_rheumatic, charlson_ulcer)
        + greatest(charlson_mild_liver, 3 * charlson_severe_liver)
        + greatest(charlson_diabetes, 2 * charlson_complicated_diabetes)
        + greatest(2 * charlson_cancer, 6 * charlson_metastases)
        + 2 * charlson_paralysis + 2 * charlson_kidneys + 6 * charlson_aids)
    components:
      [charlson_infarction, charlson_heart_failure, charlson_peripheral_vessels, charlson_brain_vessels,
       charlson_dementia, charlson_lungs, charlson_rheumatic, charlson_ulcer, charlson_mild_liver,
       charlson_severe_liver, charlson_diabetes, charlson_complicated_diabetes, charlson_paralysis, charlson_kidneys,
       charlson_cancer, charlson_metastases, charlson_aids]
  has_diagnosis_codes: {label: Has a coded admission, value: 'diagnosed("icd9:*", "icd10:*")'}

  charlson_infarction:
    label: Myocardial infarction
    value: >-
      diagnosed("icd9:410", "icd9:412", "icd10:I21", "icd10:I22", "icd10:I25.2")
  charlson_heart_failure:
    label: Congestive heart failure
    value: >-
      diagnosed("icd9:398.91", "icd9:402.01", "icd9:402.11", "icd9:402.91", "icd9:404.01", "icd9:404.03", "icd9:404.11",
        "icd9:404.13", "icd9:404.91", "icd9:404.93", "icd9:425.4", "icd9:425.5", "icd9:425.6", "icd9:425.7",
        "icd9:425.8", "icd9:425.9", "icd9:428", "icd10:I09.9", "icd10:I11.0", "icd10:I13.0", "icd10:I13.2",
        "icd10:I25.5", "icd10:I42.0", "icd10:I42.5", "icd10:I42.6", "icd10:I42.7", "icd10:I42.8", "icd10:I42.9",
        "icd10:I43", "icd10:I50", "icd10:P29.0")
  charlson_peripheral_vessels:
    label: Peripheral vascular disease
    value: >-
      diagnosed("icd9:093.0", "icd9:437.3", "icd9:440", "icd9:441", "icd9:443.1", "icd9:443.2", "icd9:443.8",
        "icd9:443.9", "icd9:447.1", "icd9:557.1", "icd9:557.9", "icd9:V43.4", "icd10:I70", "icd10:I71", "icd10:I73.1",
        "icd10:I73.8", "icd10:I73.9", "icd10:I77.1", "icd10:I79.0", "icd10:I79.2", "icd10:K55.1", "icd10:K55.8",
        "icd10:K55.9", "icd10:Z95.8", "icd10:Z95.9")
  charlson_brain_vessels:
    label: Cerebrovascular disease
    value: >-
      diagnosed("icd9:362.34", "icd9:430", "icd9:431", "icd9:432", "icd9:433", "icd9:434", "icd9:435", "icd9:436",
        "icd9:437", "icd9:438", "icd10:G45", "icd10:G46", "icd10:H34.0", "icd10:I6")
  charlson_dementia:
    label: Dementia
    value: >-
      diagnosed("icd9:290", "icd9:294.1", "icd9:331.2", "icd10:F00", "icd10:F01", "icd10:F02", "icd10:F03",
        "icd10:F05.1", "icd10:G30", "icd10:G31.1")
  charlson_lungs:
    label: Chronic pulmonary disease
    value: >-
      diagnosed("icd9:416.8", "icd9:416.9", "icd9:49", "icd9:500", "icd9:501", "icd9:502", "icd9:503", "icd9:504",
        "icd9:505", "icd9:506.4", "icd9:508.1", "icd9:508.8", "icd10:I27.8", "icd10:I27.9", "icd10:J40", "icd10:J41",
        "icd10:J42", "icd10:J43", "icd10:J44", "icd10:J45", "icd10:J46", "icd10:J47", "icd10:J60", "icd10:J61",
        "icd10:J62", "icd10:J63", "icd10:J64", "icd10:J65", "icd10:J66", "icd10:J67", "icd10:J68.4", "icd10:J70.1",
        "icd10:J70.3")
  charlson_rheumatic:
    label: Rheumatic disease
    value: >-
      diagnosed("icd9:446.5", "icd9:710.0", "icd9:710.1", "icd9:710.2", "icd9:710.3", "icd9:710.4", "icd9:714.0",
        "icd9:714.1", "icd9:714.2", "icd9:714.8", "icd9:725", "icd10:M05", "icd10:M06", "icd10:M31.5", "icd10:M32",
        "icd10:M33", "icd10:M34", "icd10:M35.1", "icd10:M35.3", "icd10:M36.0")
  charlson_ulcer:
    label: Peptic ulcer disease
    value: >-
      diagnosed("icd9:531", "icd9:532", "icd9:533", "icd9:534", "icd10:K25", "icd10:K26", "icd10:K27", "icd10:K28")
  charlson_mild_liver:
    label: Mild liver disease
    value: >-
      diagnosed("icd9:070.22", "icd9:070.23", "icd9:070.32", "icd9:070.33", "icd9:070.44", "icd9:070.54", "icd9:070.6",
        "icd9:070.9", "icd9:570", "icd9:571", "icd9:573.3", "icd9:573.4", "icd9:573.8", "icd9:573.9", "icd9:V42.7",
        "icd10:B18", "icd10:K70.0", "icd10:K70.1", "icd10:K70.2", "icd10:K70.3", "icd10:K70.9", "icd10:K71.3",
        "icd10:K71.4", "icd10:K71.5", "icd10:K71.7", "icd10:K73", "icd10:K74", "icd10:K76.0", "icd10:K76.2",
        "icd10:K76.3", "icd10:K76.4", "icd10:K76.8", "icd10:K76.9", "icd10:Z94.4")
  charlson_severe_liver:
    label: Moderate or severe liver disease
    value: >-
      diagnosed("icd9:456.0", "icd9:456.1", "icd9:456.2", "icd9:572.2", "icd9:572.3", "icd9:572.4", "icd9:572.8",
        "icd10:I85.0", "icd10:I85.9", "icd10:I86.4", "icd10:I98.2", "icd10:K70.4", "icd10:K71.1", "icd10:K72.1",
        "icd10:K72.9", "icd10:K76.5", "icd10:K76.6", "icd10:K76.7")
  charlson_diabetes:
    label: Diabetes without complications
    value: >-
      diagnosed("icd9:250.0", "icd9:250.1", "icd9:250.2", "icd9:250.3", "icd9:250.8", "icd9:250.9", "icd10:E10.0",
        "icd10:E10.1", "icd10:E10.6", "icd10:E10.8", "icd10:E10.9", "icd10:E11.0", "icd10:E11.1", "icd10:E11.6",
        "icd10:E11.8", "icd10:E11.9", "icd10:E12.0", "icd10:E12.1", "icd10:E12.6", "icd10:E12.8", "icd10:E12.9",
        "icd10:E13.0", "icd10:E13.1", "icd10:E13.6", "icd10:E13.8", "icd10:E13.9", "icd10:E14.0", "icd10:E14.1",
        "icd10:E14.6", "icd10:E14.8", "icd10:E14.9")
  charlson_complicated_diabetes:
    label: Diabetes with chronic complications
    value: >-
      diagnosed("icd9:250.4", "icd9:250.5", "icd9:250.6", "icd9:250.7", "icd10:E10.2", "icd10:E10.3", "icd10:E10.4",
        "icd10:E10.5", "icd10:E10.7", "icd10:E11.2", "icd10:E11.3", "icd10:E11.4", "icd10:E11.5", "icd10:E11.7",
        "icd10:E12.2", "icd10:E12.3", "icd10:E12.4", "icd10:E12.5", "icd10:E12.7", "icd10:E13.2", "icd10:E13.3",
        "icd10:E13.4", "icd10:E13.5", "icd10:E13.7", "icd10:E14.2", "icd10:E14.3", "icd10:E14.4", "icd10:E14.5",
        "icd10:E14.7")
  charlson_paralysis:
    label: Hemiplegia or paraplegia
    value: >-
      diagnosed("icd9:334.1", "icd9:342", "icd9:343", "icd9:344.0", "icd9:344.1", "icd9:344.2", "icd9:344.3",
        "icd9:344.4", "icd9:344.5", "icd9:344.6", "icd9:344.9", "icd10:G04.1", "icd10:G11.4", "icd10:G80.1",
        "icd10:G80.2", "icd10:G81", "icd10:G82", "icd10:G83.0", "icd10:G83.1", "icd10:G83.2", "icd10:G83.3",
        "icd10:G83.4", "icd10:G83.9")
  charlson_kidneys:
    label: Renal disease
    value: >-
      diagnosed("icd9:403.01", "icd9:403.11", "icd9:403.91", "icd9:404.02", "icd9:404.03", "icd9:404.12", "icd9:404.13",
        "icd9:404.92", "icd9:404.93", "icd9:582", "icd9:583.0", "icd9:583.1", "icd9:583.2", "icd9:583.4", "icd9:583.6",
        "icd9:583.7", "icd9:585", "icd9:586", "icd9:588.0", "icd9:V42.0", "icd9:V45.1", "icd9:V56", "icd10:I12.0",
        "icd10:I13.1", "icd10:N03.2", "icd10:N03.3", "icd10:N03.4", "icd10:N03.5", "icd10:N03.6", "icd10:N03.7",
        "icd10:N05.2", "icd10:N05.3", "icd10:N05.4", "icd10:N05.5", "icd10:N05.6", "icd10:N05.7", "icd10:N18",
        "icd10:N19", "icd10:N25.0", "icd10:Z49.0", "icd10:Z49.1", "icd10:Z49.2", "icd10:Z94.0", "icd10:Z99.2")
  charlson_cancer:
    label: Cancer, but for that of the skin
    value: >-
      diagnosed("icd9:14", "icd9:15", "icd9:16", "icd9:170", "icd9:171", "icd9:172", "icd9:174", "icd9:175", "icd9:176",
        "icd9:179", "icd9:18", "icd9:190", "icd9:191", "icd9:192", "icd9:193", "icd9:194", "icd9:195", "icd9:200",
        "icd9:201", "icd9:202", "icd9:203", "icd9:204", "icd9:205", "icd9:206", "icd9:207", "icd9:208", "icd9:238.6",
        "icd10:C0", "icd10:C1", "icd10:C20", "icd10:C21", "icd10:C22", "icd10:C23", "icd10:C24", "icd10:C25",
        "icd10:C26", "icd10:C3", "icd10:C40", "icd10:C41", "icd10:C43", "icd10:C45", "icd10:C46", "icd10:C47",
        "icd10:C48", "icd10:C49", "icd10:C5", "icd10:C6", "icd10:C70", "icd10:C71", "icd10:C72", "icd10:C73",
        "icd10:C74", "icd10:C75", "icd10:C76", "icd10:C81", "icd10:C82", "icd10:C83", "icd10:C84", "icd10:C85",
        "icd10:C88", "icd10:C90", "icd10:C91", "icd10:C92", "icd10:C93", "icd10:C94", "icd10:C95", "icd10:C96",
        "icd10:C97")
  charlson_metastases:
    label: Metastatic solid tumour
    value: >-
      diagnosed("icd9:196", "icd9:197", "icd9:198", "icd9:199", "icd10:C77", "icd10:C78", "icd10:C79", "icd10:C80")
  charlson_aids:
    label: AIDS
    value: >-
      diagnosed("icd9:042", "icd9:043", "icd9:044", "icd10:B20", "icd10:B21", "icd10:B22", "icd10:B24")

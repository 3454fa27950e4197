# Kidney injury after an index procedure, by the rule of the patterns paper, and who is left out of such a study.
# The rule follows the Acute Kidney Injury Network's creatinine criteria over 7 days. It is not KDIGO.
# Model-compiled; no clinician has reviewed this file.
format_version: 1

# From the baseline before the procedure and the peak after it, in mg/dL. The rise is rounded as a laboratory does, so
# 26.5 µmol/L is 0.3, and the ratio so that a conversion from µmol/L cannot tip an exact doubling.
stage: >-
  cases(
  new_dialysis or round(peak / baseline, 4) > 3 or (round(peak, 2) >= 4 and round(peak - baseline, 2) >= 0.5): 3,
  round(peak / baseline, 4) > 2: 2,
  round(peak - baseline, 2) >= 0.3 or round(peak / baseline, 4) >= 1.5: 1,
  else: 0)

exclusions:
  dialysis:
    coded: >-
      diagnosed("icd9:V45.1", "icd9:V56", "icd10:Z99.2", "icd10:Z49",
      "text:chronic hemodialysis", "text:chronic dialysis", "text:dialysis dependent")
    done: given(dialysis, all)
  end-stage renal disease:
    coded: >-
      diagnosed("icd9:585.6", "icd10:N18.6", "snomed:46177005",
      "text:ESRD", "text:end stage renal disease", "text:end-stage renal disease")
  kidney transplant:
    coded: >-
      diagnosed("icd9:V42.0", "icd9:996.81", "icd10:Z94.0", "icd10:T86.1", "snomed:161665007",
      "text:kidney transplant", "text:renal transplant")
    done: given(kidney_transplant, all)

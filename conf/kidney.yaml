# Who is left out of a study of kidney injury, and what counts as dialysis.
# Model-compiled; no clinician has reviewed this file.
format_version: 1

# A diagnosis counts from its own admission on. Events are procedures whose name holds one of the words.
dialysis:
  diagnoses: {icd9: [V45.1, V56], icd10: [Z99.2, Z49], text: [chronic hemodialysis, chronic dialysis, dialysis dependent]}
  events: [dialysis, hemodialysis, haemodialysis, hemofiltration, haemofiltration, hemodiafiltration,
           haemodiafiltration, crrt, cvvh, cvvhd, cvvhdf, c v v h, c v v h d, scuf, renal replacement]
  # Placing a line, or asking for advice, is not yet dialysis.
  except: [catheter, line, access, fistula, graft, consult, consultation, education]
end-stage renal disease:
  diagnoses:
    icd9: ["585.6"]
    icd10: [N18.6]
    snomed: ["46177005"]
    text: [ESRD, end stage renal disease, end-stage renal disease]
kidney transplant:
  diagnoses:
    icd9: [V42.0, "996.81"]
    icd10: [Z94.0, T86.1]
    snomed: ["161665007"]
    text: [kidney transplant, renal transplant]
  events: [kidney transplant, renal transplant, transplant of kidney]
  except: [consult, consultation, evaluation, referral]

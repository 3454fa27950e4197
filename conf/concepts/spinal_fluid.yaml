# Cerebrospinal fluid.
# Model-compiled; no clinician has reviewed it. docs/concepts.md explains the fields.
format_version: 1

csf_glucose:
  label: CSF glucose
  specimen: cerebrospinal fluid
  unit: mg/dL
  units: {mmol/L: 18.016}
  plausible: [0, 800]
  items:
    eicu: [glucose - CSF]
    loinc: [2342-4]

csf_protein:
  label: CSF protein
  specimen: cerebrospinal fluid
  unit: mg/dL
  units: {g/L: 100}
  plausible: [0, 6000]
  items:
    eicu: [protein - CSF]
    loinc: [2880-3]

csf_white_cells:
  label: CSF white cells
  specimen: cerebrospinal fluid
  unit: /µL
  plausible: [0, 200000]
  items:
    eicu: [WBC's in cerebrospinal fluid]
    loinc: [26465-5, 806-0]

csf_red_cells:
  label: CSF red cells
  specimen: cerebrospinal fluid
  unit: /µL
  plausible: [0, 5000000]
  items:
    loinc: [26454-9, 792-2]

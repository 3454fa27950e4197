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
    omop: [3022548, 3020044]
    mimic4: {51790: "Glucose, CSF"}
    mimic3: {51014: "Glucose, CSF"}

csf_protein:
  label: CSF protein
  specimen: cerebrospinal fluid
  unit: mg/dL
  units: {g/L: 100}
  plausible: [0, 6000]
  items:
    eicu: [protein - CSF]
    loinc: [2880-3]
    mimic4: {51802: "Total Protein, CSF"}
    mimic3: {51018: "Total Protein, CSF"}
    omop: [3019473]

csf_white_cells:
  label: CSF white cells
  specimen: cerebrospinal fluid
  unit: /µL
  plausible: [0, 200000]
  items:
    eicu: [WBC's in cerebrospinal fluid]
    loinc: [26465-5, 806-0]
    mimic3: {51363: "WBC, CSF"}

csf_red_cells:
  label: CSF red cells
  specimen: cerebrospinal fluid
  unit: /µL
  plausible: [0, 5000000]
  items:
    loinc: [26454-9, 792-2]
    mimic4: {52285: "RBC, CSF"}
    mimic3: {51362: "RBC, CSF"}

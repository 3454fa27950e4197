# Clotting.
# Model-compiled; no clinician has reviewed it. docs/concepts.md explains the fields.
# Normal ranges are those of the MIMIC-IV demo (ref_range_lower and ref_range_upper; where the sexes differ, the span
# of both).
format_version: 1

prothrombin_time:
  label: Prothrombin time
  specimen: blood
  unit: s
  plausible: [5, 200]
  normal: [9.4, 12.5]
  aliases: [PT, protime]
  items:
    mimic: {51274: PT}
    mimic4: {52921: PT}
    eicu: [PT]
    loinc: [5902-2]
    omop: [3034426]

inr:
  label: INR
  specimen: blood
  unit: ratio
  plausible: [0.4, 30]
  normal: [0.9, 1.1]
  aliases: [INR(PT), PT-INR]
  items:
    mimic: {51237: INR(PT)}
    mimic4: {51675: INR(PT)}
    eicu: [PT - INR]
    loinc: [5895-7, 6301-6, 34714-6]
    omop: [3022217]

ptt:
  label: Partial thromboplastin time
  specimen: blood
  unit: s
  plausible: [10, 300]
  normal: [25, 36.5]
  aliases: [aPTT]
  items:
    mimic: {51275: PTT}
    mimic4: {52923: PTT}
    eicu: [PTT]
    loinc: [3173-2, 14979-9]
    physionet2019: [PTT]

fibrinogen:
  label: Fibrinogen
  specimen: blood
  unit: mg/dL
  units: {g/L: 100}
  plausible: [15, 2000]
  normal: [180, 400]
  items:
    mimic: {51214: "Fibrinogen, Functional"}
    eicu: [fibrinogen]
    loinc: [3255-7]
    physionet2019: [Fibrinogen]

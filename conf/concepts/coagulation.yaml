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
  typical: [9, 30]
  normal: [9.4, 12.5]
  aliases: [PT, protime, pro time, PT patient]
  ambiguous: [prothrombin]
  items:
    mimic: {51274: PT}
    mimic4: {52921: PT}
    eicu: [PT]
    loinc: [5902-2]
    omop: [3034426]
    clif: [pt]

inr:
  label: INR
  specimen: blood
  unit: ratio
  plausible: [0.4, 30]
  typical: [0.9, 3.5]
  normal: [0.9, 1.1]
  aliases: [INR(PT), PT-INR, international normalized ratio, prothrombin time INR, protime INR, INR ratio, INR warfarin,
    INR Coumadin]
  items:
    mimic: {51237: INR(PT)}
    mimic4: {51675: INR(PT)}
    eicu: [PT - INR]
    loinc: [5895-7, 6301-6, 34714-6]  # 5895-7 fails its check digit, but MIMIC-III uses it.
    omop: [3022217, 3032080]
    clif: [inr]

ptt:
  label: Partial thromboplastin time
  specimen: blood
  unit: s
  plausible: [10, 300]
  typical: [22, 90]
  normal: [25, 36.5]
  aliases: [aPTT, activated partial thromboplastin time, activated PTT, PTT patient, heparin PTT]
  items:
    mimic: {51275: PTT}
    mimic4: {52923: PTT}
    eicu: [PTT]
    loinc: [3173-2, 14979-9]
    physionet2019: [PTT]
    clif: [ptt]
    omop: [3018677]

fibrinogen:
  label: Fibrinogen
  specimen: blood
  unit: mg/dL
  units: {g/L: 100}
  plausible: [15, 2000]
  typical: [120, 750]
  normal: [180, 400]
  ambiguous: [fib, FBG]
  items:
    mimic: {51214: "Fibrinogen, Functional"}
    eicu: [fibrinogen]
    loinc: [3255-7]
    physionet2019: [Fibrinogen]
    omop: [3016407]

d_dimer:
  label: D-dimer, in fibrinogen-equivalent units
  specimen: blood
  unit: ng/mL
  units: {mg/L: 1000}
  plausible: [0, 200000]
  typical: [200, 8000]
  aliases: [D-dimer FEU, fibrin D-dimer]
  items:
    loinc: [48065-7]
    omop: [3051714]
    mimic: {50915: D-Dimer, 51196: D-Dimer}
    mimic4: {52551: D-Dimer}

anti_xa:
  label: Anti-Xa activity
  specimen: blood
  unit: U/mL
  plausible: [0, 5]
  aliases: [anti-factor Xa, heparin anti-Xa, anti-Xa unfractionated heparin]
  ambiguous: [heparin (U/mL)]
  items:
    loinc: [3274-8, 66483-9]
    omop: [40769146]
    mimic: {51228: Heparin}

activated_clotting_time:
  label: Activated clotting time
  specimen: blood
  unit: s
  plausible: [50, 1500]
  typical: [100, 500]
  ambiguous: [ACT]
  items:
    loinc: [3184-9]

thrombin_time:
  label: Thrombin time
  specimen: blood
  unit: s
  plausible: [5, 300]
  typical: [12, 40]
  ambiguous: [TT, thrombin]
  items:
    loinc: [3243-3]
    omop: [3036489]
    mimic: {51297: Thrombin}

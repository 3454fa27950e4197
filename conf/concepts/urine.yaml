# Urine.
# Model-compiled; no clinician has reviewed it. docs/concepts.md explains the fields.
# Normal ranges are those of the MIMIC-IV demo (ref_range_lower and ref_range_upper; where the sexes differ, the span
# of both).
format_version: 1

urine_output:
  label: Urine output
  specimen: urine
  unit: mL
  units: {L: 1000}
  plausible: [0, 10000]
  aliases: [urine volume]
  items:
    mimic: {226559: Foley, 226560: Void, 226561: Condom Cath, 226563: Suprapubic, 226564: R Nephrostomy,
      226565: L Nephrostomy, 226567: Straight Cath, 226584: Ileoconduit, 226557: R Ureteral Stent,
      226558: L Ureteral Stent}
    mimic3: {40055: Urine Out Foley, 40069: Urine Out Void, 40094: Urine Out Condom Cath, 40715: Urine Out Suprapubic,
      40473: Urine Out IleoConduit, 40085: Urine Out Incontinent, 40057: Urine Out Rt Nephrostomy,
      40056: Urine Out Lt Nephrostomy, 40405: Urine Out Other, 40428: Urine Out Straight Cath,
      40096: "Urine Out Ureteral Stent #1", 40651: "Urine Out Ureteral Stent #2", 43175: Urine .}
    eicu: [Urine, URINE CATHETER, "Urinary Catheter Output: Indwelling/Continuous Ure", Indwelling Catheter Output,
      Urine Output-Foley, Foley cath, Voided Amount]
    loinc: [9187-6]
    physionet2012: [Urine]

urine_ph:
  label: Urine pH
  specimen: urine
  unit: pH
  plausible: [4, 10]
  normal: [5, 8]
  aliases: [pH urine]
  items:
    mimic: {51491: pH}
    loinc: [5803-2, 2756-5]
    omop: [3022621]

urine_specific_gravity:
  label: Urine specific gravity
  specimen: urine
  unit: ratio
  plausible: [1, 1.1]
  normal: [1.001, 1.035]
  items:
    mimic: {51498: Specific Gravity}
    eicu: [urinary specific gravity]
    loinc: [5811-5]
    omop: [3000330]

urine_creatinine:
  label: Urine creatinine
  specimen: urine
  unit: mg/dL
  units: {mmol/L: 1000/88.4, µmol/L: 1/88.4}
  plausible: [1, 1000]
  aliases: [creatinine urine]
  items:
    mimic: {51082: "Creatinine, Urine"}
    eicu: [urinary creatinine]
    loinc: [2161-8]

urine_sodium:
  label: Urine sodium
  specimen: urine
  unit: mmol/L
  units: {mEq/L: 1}
  plausible: [0, 400]
  aliases: [sodium urine]
  items:
    mimic: {51100: "Sodium, Urine"}
    eicu: [urinary sodium]
    loinc: [2955-3]

urine_osmolality:
  label: Urine osmolality
  specimen: urine
  unit: mOsm/kg
  units: {mOsm/L: 1}
  plausible: [30, 1600]
  aliases: [osmolality urine]
  items:
    mimic: {51093: "Osmolality, Urine"}
    eicu: [urinary osmolality]
    loinc: [2695-5]

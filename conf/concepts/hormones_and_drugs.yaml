# Hormones, vitamins and drug levels. Normal ranges are those of the MIMIC-IV demo (ref_range_lower and
# ref_range_upper).
# Model-compiled; no clinician has reviewed it. docs/concepts.md explains the fields.
format_version: 1

tsh:
  label: Thyroid-stimulating hormone
  specimen: blood
  unit: mIU/L
  plausible: [0, 1000]
  typical: [0.3, 8]
  normal: [0.27, 4.2]
  aliases: [thyrotropin]
  items:
    mimic: {50993: Thyroid Stimulating Hormone}
    eicu: [TSH]
    loinc: [3016-3, 11580-8, 11579-0]
    omop: [3009201]

cortisol:
  label: Cortisol
  specimen: blood
  unit: µg/dL
  units: {nmol/L: 1/27.59}
  plausible: [0, 500]
  typical: [3, 50]
  normal: [2, 20]
  aliases: [cortisol AM, cortisol PM, morning cortisol]
  items:
    mimic: {50909: Cortisol}
    eicu: [cortisol]
    loinc: [2143-6, 14675-3]
    omop: [3009682]

vancomycin_level:
  label: Vancomycin level
  specimen: blood
  unit: mg/L
  plausible: [0, 300]
  typical: [5, 40]
  normal: [10, 20]
  aliases: [vancomycin trough, vancomycin peak, vancomycin random]
  ambiguous: [vancomycin]
  items:
    mimic: {51009: Vancomycin}
    eicu: [Vancomycin - trough, Vancomycin - random, Vancomycin - peak]
    loinc: [20578-1, 4092-3, 4091-5, 4090-7]
    omop: [3005715]

free_t4:
  label: Thyroxine, free
  specimen: blood
  unit: ng/dL
  units: {pmol/L: 1/12.87}
  plausible: [0, 15]
  typical: [0.6, 2]
  normal: [0.93, 1.7]
  aliases: [FT4, free T4 direct]
  items:
    mimic: {50995: "Thyroxine (T4), Free"}
    eicu: [free T4]
    loinc: [3024-7, 14920-3]
    omop: [3008598]

t4:
  label: Thyroxine, total
  specimen: blood
  unit: µg/dL
  units: {nmol/L: 1/12.87}
  plausible: [0, 40]
  typical: [4, 12]
  items:
    eicu: [T4]
    loinc: [3026-2]
    omop: [3016991]
    mimic: {50994: Thyroxine (T4)}

free_t3:
  label: Triiodothyronine, free
  specimen: blood
  unit: pg/mL
  units: {pmol/L: 1/1.536}
  plausible: [0, 40]
  aliases: [FT3]
  items:
    loinc: [3051-0]
    omop: [3026989]

t3:
  label: Triiodothyronine, total
  specimen: blood
  unit: ng/dL
  units: {nmol/L: 65.1}
  plausible: [5, 1000]
  typical: [40, 180]
  items:
    eicu: [T3]
    loinc: [3053-6]
    omop: [3010340]
    mimic: {51001: Triiodothyronine (T3)}

parathyroid_hormone:
  label: Parathyroid hormone
  specimen: blood
  unit: pg/mL
  units: {pmol/L: 9.43}
  plausible: [0, 6000]
  aliases: [PTH, intact PTH, iPTH, parathyrin intact]
  items:
    loinc: [2731-8]
    omop: [3000067]
    mimic: {50965: Parathyroid Hormone}

vitamin_b12:
  label: Vitamin B12
  specimen: blood
  unit: pg/mL
  units: {pmol/L: 1.355}
  plausible: [20, 20000]
  normal: [240, 900]
  aliases: [B12, cobalamin]
  items:
    mimic: {51010: Vitamin B12}
    eicu: [Vitamin B12]
    loinc: [2132-9, 14685-2]
    omop: [3000593]

folate:
  label: Folate
  specimen: blood
  unit: ng/mL
  units: {nmol/L: 1/2.266}
  plausible: [0, 100]
  normal: [2, 20]
  aliases: [folic acid]
  items:
    mimic: {50925: Folate}
    eicu: [folate]
    loinc: [2284-8, 14732-2]
    omop: [3036987, 3021960]
    mimic4: {52562: Folate}

vitamin_d:
  label: 25-hydroxyvitamin D
  specimen: blood
  unit: ng/mL
  units: {nmol/L: 1/2.496}
  plausible: [0, 400]
  normal: [30, 60]
  aliases: [25-OH vitamin D, vitamin D 25-hydroxy]
  items:
    mimic: {50853: 25-OH Vitamin D}
    loinc: [1989-3, 62292-8]
    omop: [3020149]

digoxin_level:
  label: Digoxin level
  specimen: blood
  unit: ng/mL
  units: {nmol/L: 0.781}
  plausible: [0, 30]
  typical: [0.5, 2]
  normal: [0.6, 2]
  ambiguous: [digoxin]
  items:
    mimic: {50917: Digoxin}
    eicu: [Digoxin]
    loinc: [10535-3]
    omop: [3011335]

tacrolimus_level:
  label: Tacrolimus level
  specimen: blood
  unit: ng/mL
  plausible: [0, 100]
  typical: [3, 15]
  normal: [5, 20]
  aliases: [FK506, tacrolimus trough, tacroFK]
  ambiguous: [tacrolimus]
  items:
    mimic: {50986: tacroFK}
    eicu: [Tacrolimus-FK506]
    loinc: [11253-2]
    omop: [3026250]

phenytoin_level:
  label: Phenytoin level
  specimen: blood
  unit: mg/L
  units: {µmol/L: 0.2523}
  plausible: [0, 100]
  typical: [5, 25]
  aliases: [Dilantin level]
  ambiguous: [phenytoin, Dilantin]
  items:
    eicu: [Phenytoin]
    loinc: [3968-5]
    omop: [3022616]
    mimic: {50967: Phenytoin}

gentamicin_level:
  label: Gentamicin level
  specimen: blood
  unit: mg/L
  plausible: [0, 60]
  typical: [0.3, 12]
  aliases: [gentamicin trough, gentamicin peak, gentamicin random]
  ambiguous: [gentamicin]
  items:
    eicu: [Gentamicin - random, Gentamicin - trough, Gentamicin - peak]
    loinc: [35668-3]
    omop: [3035510, 3016254]
    mimic: {50929: Gentamicin}

lithium_level:
  label: Lithium level
  specimen: blood
  unit: mmol/L
  units: {mEq/L: 1}
  plausible: [0, 12]
  typical: [0.3, 1.5]
  ambiguous: [lithium]
  items:
    loinc: [14334-7, 25461-5]
    omop: [3024666, 3001823]
    mimic: {50957: Lithium}

acetaminophen_level:
  label: Acetaminophen level
  specimen: blood
  unit: mg/L
  units: {µmol/L: 0.1512}
  plausible: [0, 1500]
  typical: [0, 60]
  words: {neg: 0, negative: 0, none: 0, none detected: 0, not detected: 0, NotDone: null}
  aliases: [paracetamol level]
  ambiguous: [acetaminophen, paracetamol]
  items:
    eicu: [Acetaminophen]
    loinc: [3298-7]
    omop: [3002617]
    mimic: {50856: Acetaminophen}

salicylate_level:
  label: Salicylate level
  specimen: blood
  unit: mg/dL
  units: {mmol/L: 13.81}
  plausible: [0, 200]
  typical: [0, 20]
  words: {neg: 0, negative: 0, none: 0, none detected: 0, not detected: 0, NotDone: null}
  ambiguous: [salicylate]
  items:
    eicu: [salicylate]
    loinc: [4024-6]
    omop: [3000787]
    mimic: {50981: Salicylate}

ethanol:
  label: Ethanol
  specimen: blood
  unit: mg/dL
  units: {mmol/L: 4.607}
  plausible: [0, 1000]
  words: {neg: 0, negative: 0, none: 0, none detected: 0, not detected: 0, NotDone: null}
  aliases: [EtOH, ethyl alcohol]
  ambiguous: [alcohol]
  items:
    eicu: [ethanol]
    loinc: [5643-2, 5640-8]
    omop: [3025643]
    mimic: {50922: Ethanol}

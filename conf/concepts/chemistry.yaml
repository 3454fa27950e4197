# Electrolytes, kidney function, glucose and lipids. Serum, plasma and whole blood are one specimen here.
# Model-compiled; no clinician has reviewed it. docs/concepts.md explains the fields.
# Normal ranges are those of the MIMIC-IV demo (ref_range_lower and ref_range_upper; where the sexes differ, the span
# of both), except those marked as conventional.
format_version: 1

sodium:
  label: Sodium
  specimen: blood
  unit: mmol/L
  units: {mEq/L: 1}
  plausible: [80, 200]
  typical: [125, 150]
  normal: [133, 145]
  aliases: [Na, serum sodium]
  items:
    mimic: {50983: Sodium, 50824: "Sodium, Whole Blood"}
    mimic4: {52623: Sodium, 52455: "Sodium, Whole Blood"}
    eicu: [sodium]
    loinc: [2951-2, 2947-0, 32717-1, 39791-9]
    physionet2012: [Na]
    omop: [3019550, 3000285]
    clif: [sodium]

potassium:
  label: Potassium
  specimen: blood
  unit: mmol/L
  units: {mEq/L: 1}
  plausible: [1, 15]
  typical: [3, 5.8]
  normal: [3.3, 5.1]
  aliases: [K, serum potassium, potasium]
  ambiguous: [cK (mmol/L)]
  items:
    mimic: {50971: Potassium, 50822: "Potassium, Whole Blood"}
    mimic4: {52610: Potassium, 52452: "Potassium, Whole Blood", 51677: K (GREEN)}
    eicu: [potassium]
    loinc: [2823-3, 6298-4, 32713-0, 39789-3]
    physionet2012: [K]
    physionet2019: [Potassium]
    omop: [3023103, 3005456]
    clif: [potassium]

chloride:
  label: Chloride
  specimen: blood
  unit: mmol/L
  units: {mEq/L: 1}
  plausible: [50, 160]
  typical: [90, 115]
  normal: [96, 108]
  aliases: [Cl, serum chloride]
  items:
    mimic: {50902: Chloride, 50806: "Chloride, Whole Blood"}
    mimic4: {52535: Chloride, 52434: "Chloride, Whole Blood"}
    eicu: [chloride]
    loinc: [2075-0, 2069-3, 41650-3, 41649-5]
    physionet2019: [Chloride]
    omop: [3014576, 3018572]
    clif: [chloride]

bicarbonate:
  label: Bicarbonate
  specimen: blood
  unit: mmol/L
  units: {mEq/L: 1}
  plausible: [1, 70]
  typical: [15, 36]
  normal: [22, 32]
  aliases: [HCO3, bicarb, serum bicarbonate, total CO2, CO2 content, serum CO2]
  ambiguous: [CO2]
  items:
    mimic: {50882: Bicarbonate}
    eicu: [bicarbonate]
    loinc: [1963-8, 2028-9, 20565-8]
    physionet2012: [HCO3]
    physionet2019: [HCO3]
    omop: [3015632, 3014094, 3016293]
    clif: [bicarbonate]
    mimic4: {51739: Total CO2}

anion_gap:
  label: Anion gap
  specimen: blood
  unit: mmol/L
  units: {mEq/L: 1}
  plausible: [-20, 70]
  typical: [3, 22]
  normal: [8, 20]
  aliases: [AGap, anion gap 3, anion gap 4, anion gap without potassium]
  ambiguous: [AG, gap]
  items:
    mimic: {50868: Anion Gap}
    mimic4: {52500: Anion Gap}
    eicu: [anion gap]
    loinc: [1863-0, 33037-3, 41276-7, 10466-1]
    omop: [3045716, 3037278, 3039000]

urea_nitrogen:
  label: Urea nitrogen
  specimen: blood
  unit: mg/dL
  units: {mmol/L: 2.801}
  plausible: [0.5, 350]
  typical: [6, 80]
  normal: [6, 20]
  aliases: [BUN, blood urea nitrogen]
  ambiguous: [UN, urea (mmol/L)]  # A mole of urea is a mole of N2; by mass, urea is 2.14 times its nitrogen.
  items:
    mimic: {51006: Urea Nitrogen}
    mimic4: {52647: Urea Nitrogen}
    eicu: [BUN]
    loinc: [3094-0, 6299-2, 22664-7, 14937-7, 12966-8]
    physionet2012: [BUN]
    physionet2019: [BUN]
    omop: [3013682, 3004295, 43534077]
    clif: [bun]

creatinine:
  label: Creatinine
  specimen: blood
  unit: mg/dL
  units: {µmol/L: 1/88.4, mmol/L: 1000/88.4, mg/L: 0.1}
  plausible: [0.05, 35]
  typical: [0.25, 10]
  normal: [0.4, 1.2]
  aliases: [creat, Cr, SCr, serum creatinine, creatinin]
  items:
    mimic: {50912: Creatinine}
    mimic4: {52546: Creatinine, 52024: "Creatinine, Whole Blood"}
    eicu: [creatinine]
    loinc: [2160-0, 38483-4, 14682-9, 59826-8]
    physionet2012: [Creatinine]
    physionet2019: [Creatinine]
    omop: [3016723, 3051825, 3020564]
    clif: [creatinine]

egfr:
  label: Estimated GFR
  specimen: blood
  unit: mL/min/1.73m2
  units: {mL/min: 1, mL/min/1.73: 1, mL/min/1.73_m2: 1}
  plausible: [0, 250]
  typical: [5, 130]
  aliases: [estimated glomerular filtration rate, GFR, GFR MDRD, GFR MDRD equation, GFR CKD-EPI, GFR 2021,
    GFR creatinine, eGFRcr, GFR non-African American, GFR non-AA, GFR non-black, GFR/1.73 sq M predicted,
    GFR creatinine-based formula]
  items:
    loinc: [33914-3, 62238-1, 98979-8, 77147-7, 48642-3, 69405-9]
    omop: [3030354, 46236952]

glucose:
  label: Glucose
  specimen: blood
  unit: mg/dL
  units: {mmol/L: 18.016, g/L: 100}
  plausible: [10, 2700]
  typical: [60, 260]
  normal: [70, 100]
  aliases: [glu, gluc, blood glucose, serum glucose]
  ambiguous: [FBS, FBG, RBS]
  items:
    mimic: {50931: Glucose, 50809: Glucose}
    mimic4: {52569: Glucose, 52027: "Glucose, Whole Blood"}
    eicu: [glucose]
    loinc: [2345-7, 2339-0, 14749-6, 15074-8, 1558-6, 14771-0, 41651-1, 41652-9]
    physionet2012: [Glucose]
    physionet2019: [Glucose]
    omop: [3004501, 3000483, 3020491]
    clif: [glucose_serum]

bedside_glucose:
  label: Bedside glucose
  specimen: capillary blood
  unit: mg/dL
  units: {mmol/L: 18.016}
  plausible: [10, 1500]
  typical: [60, 260]
  normal: [70, 100]  # conventional
  aliases: [fingerstick glucose, capillary glucose, POC glucose, FSBG, FSBS, CBG, POC capillary glucose]
  items:
    mimic: {225664: Glucose finger stick}
    mimic3: {807: Fingerstick Glucose}
    eicu: [bedside glucose]
    loinc: [41653-7, 14743-9, 32016-8]
    clif: [glucose_fingerstick]
    omop: [3034962]

hba1c:
  label: Haemoglobin A1c
  specimen: blood
  unit: "%"
  units: {mmol/mol: {factor: 0.09148, offset: 2.152}}
  plausible: [2, 25]
  typical: [4.5, 11]
  normal: [4.8, 5.9]
  aliases: [hemoglobin A1c, A1c, "% hemoglobin A1c", glycated hemoglobin, glycohemoglobin]
  items:
    mimic: {50852: "% Hemoglobin A1c"}
    loinc: [4548-4, 59261-8, 17856-6]
    omop: [3004410]

calcium:
  label: Calcium, total
  specimen: blood
  unit: mg/dL
  units: {mmol/L: 4.008, mEq/L: 2.004}
  plausible: [2, 25]
  typical: [7, 11.5]
  normal: [8.4, 10.3]
  aliases: [Ca, total calcium, serum calcium]
  items:
    mimic: {50893: "Calcium, Total"}
    eicu: [calcium]
    loinc: [2000-8, 17861-6, 49765-1]
    physionet2019: [Calcium]
    omop: [3006906, 3032503]
    clif: [calcium_total]

ionized_calcium:
  label: Calcium, ionised
  specimen: blood
  unit: mmol/L
  units: {mg/dL: 1/4.008, mEq/L: 0.5}
  plausible: [0.2, 3]
  typical: [0.9, 1.5]
  normal: [1.12, 1.32]
  by_magnitude: {mmol/L: [0.5, 1.6]}
  aliases: [ionised calcium, free calcium, calcium ionized, iCa, Ca++, Ca ion, iCal]
  items:
    mimic: {50808: Free Calcium}
    eicu: [ionized calcium]
    loinc: [1994-3, 1995-0, 17864-0, 34581-9]
    clif: [calcium_ionized]
    omop: [3021119]

magnesium:
  label: Magnesium
  specimen: blood
  unit: mg/dL
  units: {mmol/L: 2.431, mEq/L: 1.2155}
  plausible: [0.2, 20]
  typical: [1.4, 3]
  normal: [1.6, 2.6]
  aliases: [Mg, Mg++, serum magnesium]
  items:
    mimic: {50960: Magnesium}
    eicu: [magnesium]
    loinc: [2601-3, 19123-9]
    physionet2012: [Mg]
    physionet2019: [Magnesium]
    omop: [3001420, 3012095]
    clif: [magnesium]

phosphate:
  label: Phosphate
  specimen: blood
  unit: mg/dL
  units: {mmol/L: 3.097}
  plausible: [0.1, 30]
  typical: [2, 7]
  normal: [2.7, 4.5]
  aliases: [phos, phosphorus, phosphorous, PO4, inorganic phosphate]
  ambiguous: [P, Pi]
  items:
    mimic: {50970: Phosphate}
    eicu: [phosphate]
    loinc: [2777-1, 14879-1]
    physionet2019: [Phosphate]
    clif: [phosphate]
    omop: [3011904]

lactate:
  label: Lactate
  specimen: blood
  unit: mmol/L
  units: {mg/dL: 1/9.008, mEq/L: 1}
  plausible: [0.1, 40]
  typical: [0.6, 6]
  normal: [0.5, 2]
  aliases: [lactic acid, L-lactate]
  ambiguous: [lac, LA]
  items:
    mimic: {50813: Lactate}
    mimic4: {52442: Lactate, 53154: Lactate}
    eicu: [lactate]
    loinc: [32693-4, 2524-7, 2518-9, 59032-3, 2519-7, 14118-4]
    physionet2012: [Lactate]
    physionet2019: [Lactate]
    omop: [3047181, 3018405, 40762125]
    clif: [lactate]

osmolality:
  label: Osmolality
  specimen: blood
  unit: mOsm/kg
  units: {mOsm/L: 1}
  plausible: [180, 500]
  typical: [265, 330]
  normal: [275, 310]
  aliases: [serum osmolality]
  items:
    mimic: {50964: "Osmolality, Measured"}
    eicu: [serum osmolality]
    loinc: [2692-2]
    omop: [3008295]

uric_acid:
  label: Uric acid
  specimen: blood
  unit: mg/dL
  units: {µmol/L: 1/59.48}
  plausible: [0, 50]
  typical: [2, 11]
  normal: [2.4, 7]
  aliases: [urate]
  items:
    mimic: {51007: Uric Acid}
    eicu: [uric acid]
    loinc: [3084-1, 14933-6]
    omop: [3037556, 3026493]

cholesterol:
  label: Cholesterol, total
  specimen: blood
  unit: mg/dL
  units: {mmol/L: 38.67}
  plausible: [15, 1500]
  typical: [90, 280]
  normal: [0, 199]
  aliases: [total cholesterol]
  ambiguous: [TC]
  items:
    mimic: {50907: "Cholesterol, Total"}
    eicu: [total cholesterol]
    loinc: [2093-3, 14647-2]
    physionet2012: [Cholesterol]
    omop: [3027114, 3019900]

hdl:
  label: HDL cholesterol
  specimen: blood
  unit: mg/dL
  units: {mmol/L: 38.67}
  plausible: [3, 250]
  typical: [20, 80]
  aliases: [HDL-C, cholesterol HDL]
  items:
    mimic: {50904: "Cholesterol, HDL"}
    eicu: [HDL]
    loinc: [2085-9, 14646-4]
    omop: [3007070]

ldl:
  label: LDL cholesterol
  specimen: blood
  unit: mg/dL
  units: {mmol/L: 38.67}
  plausible: [1, 1000]
  typical: [40, 190]
  normal: [0, 129]
  aliases: [LDL-C, cholesterol LDL, direct LDL, direct LDL cholesterol, LDL Friedewald]
  items:
    mimic: {50905: "Cholesterol, LDL, Calculated", 50906: "Cholesterol, LDL, Measured"}
    eicu: [LDL]
    loinc: [2090-9, 18262-6, 13457-7, 2089-1, 22748-8, 39469-2]
    omop: [3009966, 3028288, 3028437]

triglycerides:
  label: Triglycerides
  specimen: blood
  unit: mg/dL
  units: {mmol/L: 88.57}
  plausible: [10, 15000]
  typical: [50, 400]
  normal: [0, 149]
  aliases: [triglyceride]
  ambiguous: [TG]
  items:
    mimic: {51000: Triglycerides}
    eicu: [triglycerides]
    loinc: [1644-4, 2571-8, 14927-8]
    omop: [3022192, 42868692]

crp:
  label: C-reactive protein
  specimen: blood
  unit: mg/L
  units: {mg/dL: 10}
  plausible: [0, 800]
  typical: [0.3, 300]
  normal: [0, 5]
  items:
    mimic: {50889: C-Reactive Protein}
    eicu: [CRP]
    loinc: [1988-5, 30522-7]
    omop: [3020460, 3010156]
    clif: [crp]
    mimic4: {51652: High-Sensitivity CRP}

iron:
  label: Iron
  specimen: blood
  unit: µg/dL
  units: {µmol/L: 5.585}
  plausible: [1, 2000]
  typical: [15, 160]
  normal: [30, 160]
  aliases: [serum iron]
  items:
    mimic: {50952: Iron}
    eicu: [Fe]
    loinc: [2498-4, 14798-3]
    omop: [3002400]

ferritin:
  label: Ferritin
  specimen: blood
  unit: ng/mL
  plausible: [0, 500000]
  normal: [13, 400]
  items:
    mimic: {50924: Ferritin}
    eicu: [Ferritin]
    loinc: [2276-4]
    omop: [3001122, 3011961]
    clif: [ferritin]

corrected_calcium:
  label: Calcium, corrected for albumin
  specimen: blood
  unit: mg/dL
  units: {mmol/L: 4.008}
  plausible: [2, 25]
  typical: [7, 11.5]
  aliases: [corrected calcium, albumin-corrected calcium]
  items:
    loinc: [29265-6, 46099-8]
    omop: [3020059]

calculated_osmolality:
  label: Osmolality, calculated
  specimen: blood
  unit: mOsm/kg
  units: {mOsm/L: 1}
  plausible: [180, 500]
  typical: [265, 330]
  items:
    loinc: [18182-6]
    omop: [3034739]

cystatin_c:
  label: Cystatin C
  specimen: blood
  unit: mg/L
  plausible: [0.1, 15]
  items:
    loinc: [33863-2]
    omop: [3030366]

beta_hydroxybutyrate:
  label: Beta-hydroxybutyrate
  specimen: blood
  unit: mmol/L
  units: {mg/dL: 1/10.41}
  plausible: [0, 30]
  aliases: [BHB, BOHB, 3-hydroxybutyrate, B-hydroxybutyrate, beta hydroxybutyric acid]
  items:
    loinc: [6873-4]
    omop: [3003985]
    mimic4: {51567: Beta Hydroxybutyrate}

average_glucose:
  label: Estimated average glucose, from A1c
  specimen: blood
  unit: mg/dL
  units: {mmol/L: 18.016}
  plausible: [20, 700]
  typical: [80, 260]
  aliases: [eAG, estimated average glucose, mean glucose estimated]
  items:
    mimic4: {51613: eAG}
    loinc: [27353-2]
    omop: [3005131]

cholesterol_ratio:
  label: Cholesterol ratio (total/HDL)
  specimen: blood
  unit: ratio
  plausible: [1, 60]
  typical: [2, 7]
  aliases: [cholesterol/HDL ratio]
  ambiguous: [cholesterol/HDL]
  items:
    mimic: {50903: Cholesterol Ratio (Total/HDL)}
    loinc: [9830-1]
    omop: [3011163]

non_hdl:
  label: Non-HDL cholesterol
  specimen: blood
  unit: mg/dL
  units: {mmol/L: 38.67}
  plausible: [5, 1500]
  typical: [60, 220]
  items:
    loinc: [43396-1]
    omop: [3044491]

vldl:
  label: VLDL cholesterol
  specimen: blood
  unit: mg/dL
  units: {mmol/L: 38.67}
  plausible: [0, 500]
  typical: [10, 60]
  items:
    loinc: [13458-5, 2091-7]
    omop: [3007352]

procalcitonin:
  label: Procalcitonin
  specimen: blood
  unit: ng/mL
  plausible: [0, 1000]
  typical: [0.02, 10]
  aliases: [procal]
  ambiguous: [PCT]
  items:
    loinc: [33959-8, 75241-0]
    clif: [procalcitonin]
    omop: [3046279]

transferrin:
  label: Transferrin
  specimen: blood
  unit: mg/dL
  units: {g/L: 100}
  plausible: [20, 800]
  typical: [100, 380]
  normal: [200, 360]
  items:
    mimic: {50998: Transferrin}
    eicu: [transferrin]
    loinc: [3034-6]
    omop: [3004789]

iron_binding_capacity:
  label: Iron binding capacity, total
  specimen: blood
  unit: µg/dL
  units: {µmol/L: 5.585}
  plausible: [20, 1000]
  typical: [140, 450]
  normal: [260, 470]
  aliases: [TIBC]
  items:
    mimic: {50953: "Iron Binding Capacity, Total"}
    eicu: [TIBC]
    loinc: [2500-7]
    omop: [3021044]

transferrin_saturation:
  label: Transferrin saturation
  specimen: blood
  unit: "%"
  units: {fraction: 100}
  plausible: [0, 110]
  typical: [8, 50]
  aliases: [iron saturation, TSAT, iron/TIBC ratio]
  items:
    eicu: [Fe/TIBC Ratio]
    loinc: [2502-3]
    omop: [3000185]

haptoglobin:
  label: Haptoglobin
  specimen: blood
  unit: mg/dL
  units: {g/L: 100}
  plausible: [0, 1000]
  typical: [30, 300]
  normal: [30, 200]
  items:
    mimic: {50935: Haptoglobin}
    eicu: [haptoglobin]
    loinc: [4542-7]
    omop: [3012336]

prealbumin:
  label: Prealbumin
  specimen: blood
  unit: mg/dL
  units: {mg/L: 0.1}
  plausible: [1, 80]
  typical: [7, 35]
  aliases: [pre-albumin, transthyretin]
  items:
    eicu: [prealbumin]
    loinc: [14338-8]

igg:
  label: Immunoglobulin G
  specimen: blood
  unit: mg/dL
  units: {g/L: 100}
  plausible: [10, 15000]
  typical: [400, 2000]
  normal: [700, 1600]
  items:
    mimic: {50950: Immunoglobulin G}
    loinc: [2465-3]
    omop: [3005719]

iga:
  label: Immunoglobulin A
  specimen: blood
  unit: mg/dL
  units: {g/L: 100}
  plausible: [0, 10000]
  typical: [50, 500]
  normal: [70, 400]
  items:
    mimic: {50949: Immunoglobulin A}
    loinc: [2458-8]
    omop: [3007164]

igm:
  label: Immunoglobulin M
  specimen: blood
  unit: mg/dL
  units: {g/L: 100}
  plausible: [0, 12000]
  typical: [20, 300]
  normal: [40, 230]
  items:
    mimic: {50951: Immunoglobulin M}
    loinc: [2472-9]
    omop: [3028026]

hemolysis_index:
  label: Haemolysis index of the sample
  specimen: blood
  plausible: [0, 5000]
  aliases: [H index]
  items:
    mimic4: {50934: H}
    loinc: [46424-8]

icterus_index:
  label: Icterus index of the sample
  specimen: blood
  plausible: [0, 200]
  aliases: [icteric index, I index]
  items:
    mimic4: {50947: I}
    loinc: [46426-3]

lipemia_index:
  label: Lipaemia index of the sample
  specimen: blood
  plausible: [0, 5000]
  aliases: [lipemia index, lipemic index, L index]
  items:
    mimic4: {51678: L}
    loinc: [46425-5]

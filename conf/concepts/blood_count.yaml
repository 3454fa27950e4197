# The blood count. A bare "neutrophils" is no alias, since it may be a share or a count.
# Model-compiled; no clinician has reviewed it. docs/concepts.md explains the fields.
# Normal ranges are those of the MIMIC-IV demo (ref_range_lower and ref_range_upper; where the sexes differ, the span
# of both).
format_version: 1

hemoglobin:
  label: Haemoglobin
  specimen: blood
  unit: g/dL
  units: {g/L: 0.1, mmol/L: 1.611}
  plausible: [1, 26]
  typical: [7, 19]
  normal: [11.2, 17.5]
  aliases: [Hb, Hgb]
  items:
    mimic: {51222: Hemoglobin, 50811: Hemoglobin}
    mimic4: {51640: Hemoglobin, 51645: "Hemoglobin, Calculated"}
    eicu: [Hgb]
    loinc: [718-7, 20509-6, 59260-0, 30313-1, 30350-3]
    physionet2019: [Hgb]
    omop: [3000963, 3027484, 40762351]
    clif: [hemoglobin]

hematocrit:
  label: Haematocrit
  specimen: blood
  unit: "%"
  units: {fraction: 100}
  plausible: [4, 80]
  typical: [20, 58]
  normal: [34, 51]
  by_magnitude: {fraction: [0.1, 0.8]}
  aliases: [Hct, packed cell volume]
  ambiguous: [PCV, Ht]
  items:
    mimic: {51221: Hematocrit, 50810: "Hematocrit, Calculated"}
    mimic4: {51638: Hematocrit, 51639: Hematocrit, 52028: Hematocrit}
    eicu: [Hct]
    loinc: [4544-3, 20570-8, 48703-3, 32354-3, 4545-0, 31100-1]
    physionet2012: [HCT]
    physionet2019: [Hct]
    omop: [3023314, 3009542, 3050746, 3023230]

red_cells:
  label: Red cells
  specimen: blood
  unit: 10^6/µL
  plausible: [0.3, 10]
  typical: [2, 6]
  normal: [3.9, 6.1]
  aliases: [RBC, red blood cells, erythrocytes]
  items:
    mimic: {51279: Red Blood Cells}
    eicu: [RBC]
    loinc: [789-8, 26453-1]
    omop: [3020416, 3026361]

mcv:
  label: Mean cell volume
  specimen: blood
  unit: fL
  plausible: [40, 160]
  typical: [70, 115]
  normal: [82, 98]
  aliases: [mean corpuscular volume, mean red cell volume, RBC MCV]
  items:
    mimic: {51250: MCV}
    eicu: [MCV]
    loinc: [787-2, 30428-7]
    omop: [3023599, 3024731]

mch:
  label: Mean cell haemoglobin
  specimen: blood
  unit: pg
  plausible: [10, 60]
  typical: [22, 38]
  normal: [26, 32]
  aliases: [mean corpuscular hemoglobin, mean red cell hemoglobin, RBC MCH]
  items:
    mimic: {51248: MCH}
    eicu: [MCH]
    loinc: [785-6, 28539-5]
    omop: [3012030]

mchc:
  label: Mean cell haemoglobin concentration
  specimen: blood
  unit: g/dL
  units: {"%": 1, g/L: 0.1, mmol/L: 1.611}
  plausible: [18, 50]
  typical: [29, 37]
  normal: [32, 37]
  aliases: [mean corpuscular hemoglobin concentration, mean red cell hemoglobin concentration, RBC MCHC]
  items:
    mimic: {51249: MCHC}
    eicu: [MCHC]
    loinc: [786-4, 28540-3]
    omop: [3009744]

rdw:
  label: Red cell distribution width
  specimen: blood
  unit: "%"
  plausible: [8, 45]
  typical: [11, 22]
  normal: [10.5, 15.5]
  aliases: [RDW-CV, RDW coefficient of variation, RBC RDW, RDW ratio]
  items:
    mimic: {51277: RDW}
    eicu: [RDW]
    loinc: [788-0, 30385-9]
    omop: [3019897, 3002385]

rdw_sd:
  label: Red cell distribution width, SD
  specimen: blood
  unit: fL
  plausible: [20, 160]
  typical: [35, 75]
  normal: [35.1, 46.3]
  aliases: [RDW standard deviation, "erythrocyte distribution width [Entitic volume]"]
  ambiguous: [RDW, red cell distribution width]
  items:
    mimic4: {52172: RDW-SD}
    loinc: [21000-5]
    omop: [3015182]

platelets:
  label: Platelets
  specimen: blood
  unit: 10^3/µL
  units: {/uL: 0.001}
  plausible: [0, 3000]
  typical: [20, 600]
  normal: [150, 400]
  aliases: [plt, platelet count, thrombocytes]
  items:
    mimic: {51265: Platelet Count}
    mimic4: {51704: Platelet Count}
    eicu: [platelets x 1000]
    loinc: [777-3, 26515-7]
    physionet2012: [Platelets]
    physionet2019: [Platelets]
    omop: [3024929, 3007461]
    clif: [platelet_count]

mpv:
  label: Mean platelet volume
  specimen: blood
  unit: fL
  plausible: [3, 25]
  typical: [6, 13]
  aliases: [platelet mean volume, PMV]
  items:
    mimic4: {52142: Mean Platelet Volume}
    eicu: [MPV]
    loinc: [32623-1, 28542-9]
    omop: [3043111]

white_cells:
  label: White cells
  specimen: blood
  unit: 10^3/µL
  units: {/uL: 0.001}
  plausible: [0, 1000]
  typical: [1, 30]
  normal: [4, 10]
  aliases: [WBC, white blood cells, white blood cell count, white cell count, WBC count, leukocytes, leucocytes]
  items:
    mimic: {51301: White Blood Cells, 51300: WBC Count}
    mimic4: {51755: White Blood Cells, 51756: White Blood Cells}
    eicu: [WBC x 1000]
    loinc: [804-5, 6690-2, 26464-8]
    physionet2012: [WBC]
    physionet2019: [WBC]
    omop: [3000905, 3010813]
    clif: [wbc]

neutrophils_percent:
  label: Neutrophils, share
  specimen: blood
  unit: "%"
  plausible: [0, 100]
  typical: [21, 92]
  normal: [34, 71]
  aliases: ["% neutrophils", segmented neutrophils %, segs %, NE %]
  ambiguous: [neutrophils, segmented, segmented neutrophils]
  items:
    mimic: {51256: Neutrophils}
    eicu: [-polys]
    loinc: [761-7, 770-8, 26511-6, 23761-0, 769-0]
    omop: [3008342, 3017354]
    clif: [neutrophils_percent]

lymphocytes_percent:
  label: Lymphocytes, share
  specimen: blood
  unit: "%"
  plausible: [0, 100]
  typical: [3, 60]
  normal: [19, 53]
  aliases: ["% lymphocytes", LY %]
  ambiguous: [lymphocytes]
  items:
    mimic: {51244: Lymphocytes}
    eicu: [-lymphs]
    loinc: [736-9, 26478-8, 737-7]
    omop: [3037511]
    clif: [lymphocytes_percent]

monocytes_percent:
  label: Monocytes, share
  specimen: blood
  unit: "%"
  plausible: [0, 100]
  typical: [1.5, 15]
  normal: [5, 13]
  aliases: ["% monocytes", MO %]
  ambiguous: [monocytes]
  items:
    mimic: {51254: Monocytes}
    eicu: [-monos]
    loinc: [5905-5, 26485-3, 744-3]
    omop: [3011948]
    clif: [monocytes_percent]

eosinophils_percent:
  label: Eosinophils, share
  specimen: blood
  unit: "%"
  plausible: [0, 100]
  typical: [0, 8]
  normal: [1, 7]
  aliases: ["% eosinophils"]
  ambiguous: [eosinophils]
  items:
    mimic: {51200: Eosinophils}
    eicu: [-eos]
    loinc: [713-8, 26450-7, 714-6]
    omop: [3010457]
    clif: [eosinophils_percent]

basophils_percent:
  label: Basophils, share
  specimen: blood
  unit: "%"
  plausible: [0, 100]
  typical: [0, 2]
  normal: [0, 1]
  aliases: ["% basophils", BA %]
  ambiguous: [basophils]
  items:
    mimic: {51146: Basophils}
    eicu: [-basos]
    loinc: [706-2, 30180-4, 707-0]
    omop: [3013869]
    clif: [basophils_percent]

bands_percent:
  label: Band neutrophils, share
  specimen: blood
  unit: "%"
  plausible: [0, 100]
  typical: [0, 30]
  normal: [0, 5]
  aliases: ["% bands", band neutrophils %, band form neutrophils %]
  ambiguous: [bands, band neutrophils, band form neutrophils]
  items:
    mimic: {51144: Bands}
    eicu: [-bands]
    loinc: [764-1, 26508-2]
    omop: [3004809]

atypical_lymphocytes_percent:
  label: Atypical lymphocytes, share
  specimen: blood
  unit: "%"
  plausible: [0, 100]
  typical: [0, 10]
  normal: [0, 0]
  ambiguous: [atypical lymphocytes]
  items:
    mimic: {51143: Atypical Lymphocytes}
    loinc: [13046-8]
    omop: [3013498]

metamyelocytes_percent:
  label: Metamyelocytes, share
  specimen: blood
  unit: "%"
  plausible: [0, 100]
  typical: [0, 10]
  normal: [0, 0]
  ambiguous: [metamyelocytes]
  items:
    mimic: {51251: Metamyelocytes}
    loinc: [28541-1]
    omop: [3002179]

myelocytes_percent:
  label: Myelocytes, share
  specimen: blood
  unit: "%"
  plausible: [0, 100]
  typical: [0, 10]
  normal: [0, 0]
  ambiguous: [myelocytes]
  items:
    mimic: {51255: Myelocytes}
    loinc: [26498-6]
    omop: [3017181]

immature_granulocytes_percent:
  label: Immature granulocytes, share
  specimen: blood
  unit: "%"
  plausible: [0, 100]
  typical: [0, 5]
  normal: [0, 0.6]
  aliases: [IG %]
  ambiguous: [immature granulocytes, IG]
  items:
    mimic4: {52135: Immature Granulocytes}
    loinc: [38518-7, 71695-1]
    omop: [3050479]

neutrophil_count:
  label: Neutrophil count
  specimen: blood
  unit: 10^3/µL
  units: {/uL: 0.001}
  plausible: [0, 500]
  typical: [1, 20]
  normal: [1.6, 6.1]
  aliases: [ANC, absolute neutrophil count, "neutrophils #", "segmented neutrophils #", "segs #", "NE #"]
  ambiguous: [neutrophils, segmented, segmented neutrophils]
  items:
    mimic4: {52075: Absolute Neutrophil Count, 53133: Absolute Neutrophil}
    loinc: [751-8, 26499-4, 753-4]
    omop: [3013650, 3015586]
    clif: [neutrophils_absolute]

lymphocyte_count:
  label: Lymphocyte count
  specimen: blood
  unit: 10^3/µL
  units: {/uL: 0.001}
  plausible: [0, 1000]
  typical: [0.3, 4]
  normal: [1.2, 3.7]
  aliases: [absolute lymphocyte count, "lymphocytes #", ALC, "LY #"]
  ambiguous: [lymphocytes]
  items:
    mimic: {51133: Absolute Lymphocyte Count}
    loinc: [731-0, 26474-7, 732-8]
    omop: [3004327]
    clif: [lymphocytes_absolute]
    mimic4: {52769: Absolute Lymphocyte Count, 53132: Absolute Lymphocyte Count}

monocyte_count:
  label: Monocyte count
  specimen: blood
  unit: 10^3/µL
  units: {/uL: 0.001}
  plausible: [0, 300]
  typical: [0.1, 1.6]
  normal: [0.2, 0.8]
  aliases: [absolute monocyte count, "monocytes #", "MO #"]
  ambiguous: [monocytes]
  items:
    mimic4: {52074: Absolute Monocyte Count}
    loinc: [742-7, 26484-6, 743-5]
    omop: [3033575]
    clif: [monocytes_absolute]

eosinophil_count:
  label: Eosinophil count
  specimen: blood
  unit: 10^3/µL
  units: {/uL: 0.001}
  plausible: [0, 300]
  typical: [0, 0.5]
  normal: [0.04, 0.54]
  aliases: [absolute eosinophil count, "eosinophils #"]
  ambiguous: [eosinophils]
  items:
    mimic4: {52073: Absolute Eosinophil Count}
    loinc: [711-2, 26449-9, 712-0]
    omop: [3028615, 3013115]
    clif: [eosinophils_absolute]

basophil_count:
  label: Basophil count
  specimen: blood
  unit: 10^3/µL
  units: {/uL: 0.001}
  plausible: [0, 100]
  typical: [0, 0.15]
  normal: [0.01, 0.08]
  aliases: [absolute basophil count, "basophils #", "BA #"]
  ambiguous: [basophils]
  items:
    mimic4: {52069: Absolute Basophil Count}
    loinc: [704-7, 26444-0, 705-4]
    omop: [3013429]
    clif: [basophils_absolute]

nucleated_red_cells_percent:
  label: Nucleated red cells, share
  specimen: blood
  unit: "%"
  plausible: [0, 1000]
  typical: [0, 10]
  normal: [0, 0]
  ambiguous: [nucleated red cells]
  items:
    mimic: {51257: Nucleated Red Cells}
    loinc: [19048-8, 58413-6]
    omop: [40761514]

blasts_percent:
  label: Blasts, share
  specimen: blood
  unit: "%"
  plausible: [0, 100]
  typical: [0, 60]
  normal: [0, 0]
  ambiguous: [blasts]
  items:
    mimic: {51148: Blasts}
    loinc: [26446-5, 709-6]
    omop: [3025159]

promyelocytes_percent:
  label: Promyelocytes, share
  specimen: blood
  unit: "%"
  plausible: [0, 100]
  typical: [0, 10]
  normal: [0, 0]
  ambiguous: [promyelocytes]
  items:
    mimic: {51269: Promyelocytes}
    loinc: [26524-9, 783-1]
    omop: [3011587]

other_cells_percent:
  label: Unclassified white cells, share
  specimen: blood
  unit: "%"
  plausible: [0, 100]
  normal: [0, 0]
  ambiguous: [other cells]
  items:
    mimic: {51259: Other Cells}
    loinc: [26471-3]
    omop: [3013727]

immature_granulocyte_count:
  label: Immature granulocyte count
  specimen: blood
  unit: 10^3/µL
  units: {/uL: 0.001}
  plausible: [0, 200]
  typical: [0, 0.2]
  aliases: ["immature granulocytes #"]
  ambiguous: [immature granulocytes, IG]
  items:
    loinc: [53115-2, 51584-1]

reticulocytes_percent:
  label: Reticulocytes, share
  specimen: blood
  unit: "%"
  plausible: [0, 70]
  typical: [0.5, 6]
  normal: [0.4, 3.2]
  ambiguous: [reticulocytes]
  items:
    mimic: {51283: "Reticulocyte Count, Automated", 51284: "Reticulocyte Count, Manual"}
    eicu: [reticulocyte count]
    loinc: [17849-1, 4679-7]
    omop: [3027945]

absolute_reticulocytes:
  label: Absolute reticulocyte count
  specimen: blood
  unit: 10^6/µL
  units: {10^3/µL: 0.001}
  plausible: [0, 2]
  typical: [0.02, 0.2]
  normal: [0.02, 0.1]
  ambiguous: [reticulocytes]
  items:
    mimic: {51282: "Reticulocyte Count, Absolute"}
    loinc: [60474-4, 14196-0]
    omop: [3023520, 40763528]

plateletcrit:
  label: Plateletcrit
  specimen: blood
  unit: "%"
  plausible: [0, 3]
  typical: [0.05, 0.6]
  aliases: [thrombocrit]
  ambiguous: [PCT]
  items:
    loinc: [51637-7]

esr:
  label: Erythrocyte sedimentation rate
  specimen: blood
  unit: mm/h
  plausible: [0, 200]
  aliases: [sed rate, sedimentation rate]
  items:
    eicu: [ESR]
    loinc: [4537-7, 30341-2]
    clif: [esr]
    omop: [3013707]
    mimic: {51288: Sedimentation Rate}

# Liver, pancreas, muscle and heart.
# Model-compiled; no clinician has reviewed it. docs/concepts.md explains the fields.
# Normal ranges are those of the MIMIC-IV demo (ref_range_lower and ref_range_upper; where the sexes differ, the span
# of both).
format_version: 1

alt:
  label: Alanine aminotransferase
  specimen: blood
  unit: U/L
  units: {µkat/L: 60}
  plausible: [0, 40000]
  typical: [8, 300]
  normal: [0, 40]
  aliases: [SGPT, ALAT, ALT (SGPT), alanine aminotransferase (ALT), GPT, alanine transferase,
    glutamic pyruvic transaminase]
  items:
    mimic: {50861: Alanine Aminotransferase (ALT)}
    eicu: [ALT (SGPT)]
    loinc: [1742-6, 1743-4, 1744-2]
    physionet2012: [ALT]
    omop: [3006923]
    clif: [alt]
    mimic4: {53084: Alanine Aminotransferase}

ast:
  label: Aspartate aminotransferase
  specimen: blood
  unit: U/L
  units: {µkat/L: 60}
  plausible: [0, 50000]
  typical: [10, 400]
  normal: [0, 40]
  aliases: [SGOT, ASAT, AST (SGOT), aspartate aminotransferase (AST), asparate aminotransferase (AST), GOT,
    aspartate transferase, glutamic oxaloacetic transaminase]
  items:
    mimic: {50878: Asparate Aminotransferase (AST)}
    eicu: [AST (SGOT)]
    loinc: [1920-8, 30239-8]
    physionet2012: [AST]
    physionet2019: [AST]
    omop: [3013721]
    clif: [ast]
    mimic4: {53088: Asparate Aminotransferase}

alkaline_phosphatase:
  label: Alkaline phosphatase
  specimen: blood
  unit: U/L
  units: {µkat/L: 60}
  plausible: [1, 10000]
  typical: [40, 400]
  normal: [35, 130]
  aliases: [ALP, alk phos, ALKP, alk phosphatase]
  ambiguous: [AP]
  items:
    mimic: {50863: Alkaline Phosphatase}
    eicu: [alkaline phos.]
    loinc: [6768-6]
    physionet2012: [ALP]
    physionet2019: [Alkalinephos]
    omop: [3035995]
    clif: [alkaline_phosphatase]
    mimic4: {53086: Alkaline Phosphatase}

ggt:
  label: Gamma-glutamyltransferase
  specimen: blood
  unit: U/L
  units: {µkat/L: 60}
  plausible: [0, 10000]
  typical: [10, 400]
  aliases: [gamma GT, GGTP, gamma glutamyl transferase, gamma glutamyl transpeptidase]
  items:
    mimic: {50927: Gamma Glutamyltransferase}
    loinc: [2324-2]
    omop: [3026910]
    mimic4: {53093: Gamma Glutamyltranferase}

bilirubin:
  label: Bilirubin, total
  specimen: blood
  unit: mg/dL
  units: {µmol/L: 1/17.1}
  plausible: [0, 90]
  typical: [0.2, 4]
  normal: [0, 1.5]
  aliases: [total bilirubin, tbili]
  items:
    mimic: {50885: "Bilirubin, Total"}
    eicu: [total bilirubin]
    loinc: [1975-2, 33898-8, 42719-5, 14631-6, 54363-7]
    physionet2012: [Bilirubin]
    physionet2019: [Bilirubin_total]
    omop: [3024128, 3043744, 3028833, 3006140]
    clif: [bilirubin_total]
    mimic4: {53089: "Bilirubin, Total"}

direct_bilirubin:
  label: Bilirubin, direct
  specimen: blood
  unit: mg/dL
  units: {µmol/L: 1/17.1}
  plausible: [0, 70]
  typical: [0.05, 4]
  normal: [0, 0.3]
  aliases: [conjugated bilirubin]
  items:
    mimic: {50883: "Bilirubin, Direct"}
    eicu: [direct bilirubin]
    loinc: [1968-7, 15152-2, 14629-0]
    physionet2019: [Bilirubin_direct]
    clif: [bilirubin_conjugated]
    omop: [3027597, 3019676]

albumin:
  label: Albumin
  specimen: blood
  unit: g/dL
  units: {g/L: 0.1}
  plausible: [0.5, 8]
  typical: [1.8, 5]
  normal: [3.5, 5.2]
  aliases: [alb, serum albumin]
  items:
    mimic: {50862: Albumin}
    mimic4: {53085: Albumin}
    eicu: [albumin]
    loinc: [1751-7, 61151-7, 61152-5]
    physionet2012: [Albumin]
    omop: [3024561]
    clif: [albumin]

total_protein:
  label: Protein, total
  specimen: blood
  unit: g/dL
  units: {g/L: 0.1}
  plausible: [1, 16]
  typical: [4.5, 8.5]
  normal: [6.4, 8.3]
  ambiguous: [protein, TP]
  items:
    mimic: {50976: "Protein, Total"}
    eicu: [total protein]
    loinc: [2885-2]
    omop: [3020630]
    clif: [total_protein]
    mimic4: {53096: "Protein, Total"}

globulin:
  label: Globulin
  specimen: blood
  unit: g/dL
  units: {g/L: 0.1}
  plausible: [0.2, 12]
  typical: [1.5, 5]
  normal: [2, 4]
  ambiguous: [glob]
  items:
    mimic: {50930: Globulin}
    loinc: [2336-6, 10834-0]
    omop: [3021886, 3027970]

ammonia:
  label: Ammonia
  specimen: blood
  unit: µmol/L
  units: {µg/dL: 0.5872}
  plausible: [0, 2500]
  typical: [10, 150]
  normal: [10, 60]
  aliases: [NH3]
  items:
    mimic: {50866: Ammonia}
    eicu: [ammonia]
    loinc: [16362-6, 32664-5]
    omop: [3011958]

ldh:
  label: Lactate dehydrogenase
  specimen: blood
  unit: U/L
  units: {µkat/L: 60}
  plausible: [10, 60000]
  typical: [100, 1200]
  normal: [94, 250]
  aliases: [lactate dehydrogenase (LD), LD, lactic dehydrogenase]
  items:
    mimic: {50954: Lactate Dehydrogenase (LD)}
    eicu: [LDH]
    loinc: [2532-0, 14804-9, 14805-6]
    omop: [3016436, 3022250]
    clif: [ldh]

lipase:
  label: Lipase
  specimen: blood
  unit: U/L
  units: {µkat/L: 60}
  plausible: [0, 60000]
  normal: [0, 60]
  items:
    mimic: {50956: Lipase}
    eicu: [lipase]
    loinc: [3040-3]
    omop: [3004905]

amylase:
  label: Amylase
  specimen: blood
  unit: U/L
  units: {µkat/L: 60}
  plausible: [0, 30000]
  normal: [0, 100]
  items:
    mimic: {50867: Amylase}
    eicu: [amylase]
    loinc: [1798-8]
    omop: [3016771]
    mimic4: {53087: Amylase}

creatine_kinase:
  label: Creatine kinase
  specimen: blood
  unit: U/L
  units: {µkat/L: 60}
  plausible: [1, 1000000]
  typical: [30, 2000]
  normal: [29, 322]
  aliases: [CK, CPK, creatine kinase (CK)]
  items:
    mimic: {50910: Creatine Kinase (CK)}
    eicu: [CPK]
    loinc: [2157-6]
    omop: [3007220]

ck_mb:
  label: Creatine kinase MB
  specimen: blood
  unit: ng/mL
  plausible: [0, 2000]
  normal: [0, 10]
  aliases: [CPK-MB, CK-MB isoenzyme, CK-MB fraction, CK-2]
  items:
    mimic: {50911: "Creatine Kinase, MB Isoenzyme"}
    eicu: [CPK-MB]
    loinc: [13969-1]
    omop: [3005785]

troponin_t:
  label: Troponin T
  specimen: blood
  unit: ng/mL
  units: {ng/L: 0.001}
  plausible: [0, 100]
  typical: [0.005, 3]
  normal: [0, 0.01]
  aliases: [cTnT, TnT, troponin T cardiac]
  items:
    mimic: {51003: Troponin T}
    eicu: [troponin - T]
    loinc: [6598-7, 67151-1]
    physionet2012: [TroponinT]
    clif: [troponin_t]
    omop: [3019800]

troponin_i:
  label: Troponin I
  specimen: blood
  unit: ng/mL
  units: {ng/L: 0.001}
  plausible: [0, 1000]
  typical: [0.005, 10]
  aliases: [cTnI, TnI, troponin I cardiac]
  items:
    mimic: {51002: Troponin I}
    mimic4: {52642: Troponin I}
    eicu: [troponin - I]
    loinc: [10839-9, 89579-7, 42757-5, 49563-0]
    physionet2012: [TroponinI]
    physionet2019: [TroponinI]
    omop: [36306105, 3021337]
    clif: [troponin_i]

nt_probnp:
  label: NT-proBNP
  specimen: blood
  unit: pg/mL
  units: {pmol/L: 8.457}
  plausible: [0, 200000]
  aliases: [proBNP, NT pro BNP, pro BNP, N-terminal proBNP, N-terminal pro B-type natriuretic peptide,
    N-terminal pro brain natriuretic peptide, natriuretic peptide B prohormone N-terminal,
    pro B-type natriuretic peptide]
  items:
    mimic: {50963: NTproBNP}
    loinc: [33762-6]
    omop: [3029187]

bnp:
  label: B-type natriuretic peptide
  specimen: blood
  unit: pg/mL
  plausible: [0, 50000]
  aliases: [brain natriuretic peptide, natriuretic peptide B]
  items:
    eicu: [BNP]
    loinc: [30934-4, 42637-9]
    omop: [3011960]

indirect_bilirubin:
  label: Bilirubin, indirect
  specimen: blood
  unit: mg/dL
  units: {µmol/L: 1/17.1}
  plausible: [0, 60]
  typical: [0.1, 4]
  items:
    mimic: {50884: "Bilirubin, Indirect"}
    loinc: [1971-1, 14630-8]
    clif: [bilirubin_unconjugated]
    omop: [3007359]

ck_mb_index:
  label: CK-MB index
  specimen: blood
  unit: "%"
  plausible: [0, 100]
  typical: [1, 12]
  normal: [0, 6]
  aliases: [CK-MB relative index]
  ambiguous: [CK-MB/CK (%)]
  items:
    mimic: {50908: CK-MB Index}
    eicu: [CPK-MB INDEX]
    loinc: [20569-0, 49136-5, 12189-7]
    omop: [3048863, 3025909, 3016311]

myoglobin:
  label: Myoglobin
  specimen: blood
  unit: ng/mL
  plausible: [0, 500000]
  items:
    eicu: [myoglobin]
    loinc: [2639-3]
    omop: [3005895]

# Vital signs, haemodynamics and body size. Values that a chart calculates from another
# item (Fahrenheit from Celsius, pounds from kilograms) are not listed, so that nothing counts twice.
# Model-compiled; no clinician has reviewed it. docs/concepts.md explains the fields.
# Normal ranges are conventional adult values.
format_version: 1

heart_rate:
  label: Heart rate
  unit: /min
  plausible: [0, 350]
  typical: [50, 170]
  normal: [60, 100]
  aliases: [HR, pulse, pulse rate, heart beat, ventricular rate]
  ambiguous: [PR, P]
  items:
    mimic: {220045: Heart Rate}
    mimic3: {211: Heart Rate}
    eicu: [heartrate, Heart Rate]
    loinc: [8867-4, 8889-8]
    physionet2012: [HR]
    physionet2019: [HR]
    omop: [3027018]
    clif: [heart_rate]

respiratory_rate:
  label: Respiratory rate
  unit: /min
  plausible: [0, 120]
  typical: [10, 60]
  normal: [12, 20]
  aliases: [resp rate, respirations, breathing rate, breath rate, respiration rate]
  ambiguous: [RR, resp]
  items:
    mimic: {220210: Respiratory Rate}
    mimic3: {618: Respiratory Rate}
    eicu: [respiration, Respiratory Rate]
    loinc: [9279-1]
    physionet2012: [RespRate]
    physionet2019: [Resp]
    omop: [3024171]
    clif: [respiratory_rate]

spo2:
  label: Oxygen saturation by pulse oximetry
  unit: "%"
  units: {fraction: 100}
  plausible: [5, 100]
  typical: [85, 100]
  normal: [95, 100]
  aliases: [pulse oximetry, pulse ox saturation, pulse oximetry oxygen saturation, peripheral oxygen saturation,
    oxygen saturation in arterial blood by pulse oximetry]
  ambiguous: [oxygen saturation]
  items:
    mimic: {220277: O2 saturation pulseoxymetry}
    mimic3: {646: SpO2}
    eicu: [sao2, O2 Saturation]
    loinc: [59408-5]
    physionet2019: [O2Sat]
    omop: [40762499]
    clif: [spo2]

temperature:
  label: Temperature
  unit: °C
  units: {°F: {factor: 5/9, offset: -160/9}}
  plausible: [14, 46]
  typical: [35, 39]
  normal: [36, 38]
  by_magnitude: {°C: [14, 46], °F: [70, 115]}
  aliases: [temp, body temperature, oral temperature, core temperature, tympanic temperature, axillary temperature,
    rectal temperature, bladder temperature, temporal temperature]
  ambiguous: [T]
  items:
    mimic: {223762: Temperature Celsius, 223761: {label: Temperature Fahrenheit, unit: °F}}
    mimic3: {676: Temperature C, 678: {label: Temperature F, unit: °F}}
    eicu: [temperature, "Temperature: Temperature (C)"]
    loinc: [8310-5, 8331-1, 8332-9, 8328-7, 8333-7, 8329-5]
    physionet2012: [Temp]
    physionet2019: [Temp]
    omop: [3020891, 3006322]
    clif: [temp_c]

systolic_bp:
  label: Systolic pressure
  unit: mmHg
  units: {kPa: 7.50062}
  plausible: [10, 350]
  typical: [55, 170]
  normal: [90, 140]
  aliases: [SBP, systolic, systolic blood pressure, systolic BP, noninvasive systolic]
  items:
    mimic: {220179: Non Invasive Blood Pressure systolic, 224167: Manual Blood Pressure Systolic Left,
      227243: Manual Blood Pressure Systolic Right}
    mimic3: {455: "NBP [Systolic]", 442: "Manual BP [Systolic]"}
    eicu: [noninvasivesystolic, "Non-Invasive BP: Non-Invasive BP Systolic"]
    loinc: [8480-6, 76534-7]
    physionet2012: [NISysABP]
    physionet2019: [SBP]
    omop: [3004249, 21492239]
    clif: [sbp]

diastolic_bp:
  label: Diastolic pressure
  unit: mmHg
  units: {kPa: 7.50062}
  plausible: [5, 250]
  typical: [30, 100]
  normal: [60, 90]
  aliases: [DBP, diastolic, diastolic blood pressure, diastolic BP, noninvasive diastolic]
  items:
    mimic: {220180: Non Invasive Blood Pressure diastolic, 224643: Manual Blood Pressure Diastolic Left,
      227242: Manual Blood Pressure Diastolic Right}
    mimic3: {8441: "NBP [Diastolic]", 8440: "Manual BP [Diastolic]"}
    eicu: [noninvasivediastolic, "Non-Invasive BP: Non-Invasive BP Diastolic"]
    loinc: [8462-4, 76535-4]
    physionet2012: [NIDiasABP]
    physionet2019: [DBP]
    omop: [3012888, 21492240]
    clif: [dbp]

mean_bp:
  label: Mean pressure
  unit: mmHg
  units: {kPa: 7.50062}
  plausible: [5, 300]
  typical: [40, 120]
  normal: [65, 110]
  aliases: [MAP, mean arterial pressure, mean blood pressure, mean BP, MBP, noninvasive mean BP, noninvasive MAP]
  items:
    mimic: {220181: Non Invasive Blood Pressure mean}
    mimic3: {456: NBP Mean, 443: Manual BP Mean(calc)}
    eicu: [noninvasivemean, "Non-Invasive BP: Non-Invasive BP Mean"]
    loinc: [8478-0, 76536-2]
    physionet2012: [NIMAP]
    physionet2019: [MAP]
    omop: [3027598, 21492241]
    clif: [map]

invasive_systolic_bp:
  label: Systolic pressure, arterial line
  unit: mmHg
  plausible: [10, 350]
  typical: [55, 170]
  normal: [90, 140]
  aliases: [arterial systolic, arterial BP systolic, invasive systolic]
  items:
    mimic: {220050: Arterial Blood Pressure systolic, 225309: ART BP Systolic}
    mimic3: {51: "Arterial BP [Systolic]", 6701: "Arterial BP #2 [Systolic]"}
    eicu: [systemicsystolic, "Invasive BP: Invasive BP Systolic"]
    physionet2012: [SysABP]
    clif: [sbp_arterial]
    omop: [21490853]
    loinc: [76215-3]

invasive_diastolic_bp:
  label: Diastolic pressure, arterial line
  unit: mmHg
  plausible: [5, 250]
  typical: [30, 100]
  normal: [60, 90]
  aliases: [arterial diastolic, arterial BP diastolic, invasive diastolic]
  items:
    mimic: {220051: Arterial Blood Pressure diastolic, 225310: ART BP Diastolic}
    mimic3: {8368: "Arterial BP [Diastolic]", 8555: "Arterial BP #2 [Diastolic]"}
    eicu: [systemicdiastolic, "Invasive BP: Invasive BP Diastolic"]
    physionet2012: [DiasABP]
    clif: [dbp_arterial]
    omop: [21490851]
    loinc: [76213-8]

invasive_mean_bp:
  label: Mean pressure, arterial line
  unit: mmHg
  plausible: [5, 300]
  typical: [40, 120]
  normal: [65, 110]
  aliases: [arterial BP mean, arterial line MAP, invasive MAP]
  items:
    mimic: {220052: Arterial Blood Pressure mean, 225312: ART BP mean}
    mimic3: {52: Arterial BP Mean, 6702: "Arterial BP Mean #2"}
    eicu: [systemicmean, "Invasive BP: Invasive BP Mean"]
    physionet2012: [MAP]
    clif: [map_arterial]
    loinc: [76214-6]

cvp:
  label: Central venous pressure
  unit: mmHg
  units: {cmH2O: 0.73556}
  plausible: [-10, 60]
  items:
    mimic: {220074: Central Venous Pressure}
    mimic3: {113: CVP}
    eicu: [cvp]
    omop: [21490675]
    loinc: [60985-9]

lvef:
  label: Left ventricular ejection fraction
  unit: "%"
  units: {fraction: 100}
  plausible: [3, 95]
  typical: [20, 75]
  normal: [50, 70]
  by_magnitude: {fraction: [0.05, 0.95]}
  aliases: [ejection fraction, LV ejection fraction]
  ambiguous: [EF]
  items:
    mimic: {227008: Ejection Fraction}
    loinc: [10230-1]
    omop: [3027172]

weight:
  label: Weight
  unit: kg
  units: {lb: 0.45359237, g: 0.001, oz: 0.028349523125}
  plausible: [0.3, 500]
  typical: [35, 130]
  aliases: [body weight, wt, admission weight, admit weight, daily weight, actual weight, patient weight]
  items:
    mimic: {224639: Daily Weight, 226512: Admission Weight (Kg)}
    mimic3: {762: Admit Wt, 763: Daily Weight}
    eicu: [Bodyweight (kg), admissionweight]
    loinc: [29463-7, 3141-9]
    physionet2012: [Weight]
    omop: [3025315]
    clif: [weight_kg]

height:
  label: Height
  unit: cm
  units: {in: 2.54, m: 100}
  plausible: [20, 260]
  typical: [100, 200]
  aliases: [body height, admission height, admit height, patient height]
  ambiguous: [Ht]
  items:
    mimic: {226730: Height (cm)}
    mimic3: {920: {label: Admit Ht, unit: in}}
    loinc: [8302-2]
    physionet2012: [Height]
    omop: [3036277]
    clif: [height_cm]
    eicu: [admissionheight]

bmi:
  label: Body mass index
  unit: kg/m2
  plausible: [7, 150]
  typical: [14, 50]
  normal: [18.5, 25]
  items:
    loinc: [39156-5]
    omop: [3038553]

pa_systolic:
  label: Pulmonary artery pressure, systolic
  unit: mmHg
  plausible: [5, 150]
  aliases: [PAP systolic, PASP]
  items:
    mimic: {220059: Pulmonary Artery Pressure systolic}
    mimic3: {492: "PAP [Systolic]"}
    eicu: [pasystolic]
    loinc: [8440-0]
    omop: [3005606]

pa_diastolic:
  label: Pulmonary artery pressure, diastolic
  unit: mmHg
  plausible: [0, 100]
  aliases: [PAP diastolic, PADP]
  items:
    mimic: {220060: Pulmonary Artery Pressure diastolic}
    mimic3: {8448: "PAP [Diastolic]"}
    eicu: [padiastolic]
    loinc: [8385-7]
    omop: [3017188]

pa_mean:
  label: Pulmonary artery pressure, mean
  unit: mmHg
  plausible: [2, 120]
  aliases: [PAP mean, mPAP]
  items:
    mimic: {220061: Pulmonary Artery Pressure mean}
    mimic3: {491: PAP Mean}
    eicu: [pamean]
    loinc: [8414-5]
    omop: [3028074]

cardiac_output:
  label: Cardiac output
  unit: L/min
  plausible: [0.5, 25]
  items:
    mimic: {220088: Cardiac Output (thermodilution), 224842: Cardiac Output (CCO)}
    loinc: [8741-1]
    omop: [3005555]

intracranial_pressure:
  label: Intracranial pressure
  unit: mmHg
  plausible: [-10, 150]
  aliases: [ICP]
  items:
    mimic: {220765: Intra Cranial Pressure}
    mimic3: {226: ICP}
    eicu: [icp]
    loinc: [60956-0]
    omop: [21490653]

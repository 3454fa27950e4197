# Blood gases. MIMIC gives arterial and venous results one id and states the specimen in a sibling row;
# `by_specimen` says where such a result goes.
# Model-compiled; no clinician has reviewed it. docs/concepts.md explains the fields.
# Normal ranges are those of the MIMIC-IV demo (ref_range_lower and ref_range_upper; where the sexes differ, the span
# of both), except those marked as conventional.
format_version: 1

ph:
  label: pH
  specimen: arterial blood
  unit: pH
  plausible: [6.3, 8]
  typical: [7.1, 7.55]
  normal: [7.35, 7.45]
  by_specimen: {venous: venous_ph}
  aliases: [arterial pH, blood pH, pH arterial]
  items:
    mimic: {50820: pH}
    eicu: [pH]
    loinc: [11558-4, 2744-1]
    physionet2012: [pH]
    physionet2019: [pH]
    omop: [3019977, 3010421]
    clif: [ph_arterial]

pao2:
  label: Arterial pO2
  specimen: arterial blood
  unit: mmHg
  units: {kPa: 7.50062}
  plausible: [10, 800]
  typical: [50, 250]
  normal: [85, 105]
  by_specimen: {venous: venous_po2, unknown: po2}
  aliases: [pO2 arterial, arterial oxygen partial pressure, arterial oxygen tension]
  items:
    mimic: {50821: pO2}
    eicu: [paO2]
    loinc: [2703-7]
    physionet2012: [PaO2]
    omop: [3027801]
    clif: [po2_arterial]

paco2:
  label: Arterial pCO2
  specimen: arterial blood
  unit: mmHg
  units: {kPa: 7.50062}
  plausible: [5, 250]
  typical: [25, 70]
  normal: [35, 45]
  by_specimen: {venous: venous_pco2, unknown: pco2}
  aliases: [pCO2 arterial, arterial CO2 partial pressure, arterial CO2 tension]
  ambiguous: [arterial CO2 (mmHg)]
  items:
    mimic: {50818: pCO2}
    eicu: [paCO2]
    loinc: [2019-8]
    physionet2012: [PaCO2]
    physionet2019: [PaCO2]
    omop: [3027946]
    clif: [pco2_arterial]

sao2:
  label: Arterial oxygen saturation
  specimen: arterial blood
  unit: "%"
  units: {fraction: 100}
  plausible: [5, 100]
  typical: [85, 100]
  normal: [95, 100]  # conventional
  by_specimen: {venous: venous_so2, unknown: so2}
  aliases: [arterial sO2]
  items:
    mimic: {50817: Oxygen Saturation}
    eicu: [O2 Sat (%)]
    loinc: [2708-6]
    physionet2012: [SaO2]
    physionet2019: [SaO2]
    omop: [3016502]
    mimic3: {834: SaO2}
    clif: [so2_arterial]

base_excess:
  label: Base excess
  specimen: arterial blood
  unit: mmol/L
  units: {mEq/L: 1}
  plausible: [-45, 45]
  typical: [-10, 10]
  normal: [-2, 2]  # conventional
  by_specimen: {venous: venous_base_excess}
  aliases: [BEecf, standard base excess, actual base excess, base excess extracellular fluid, base excess ECF]
  ambiguous: [BE]
  items:
    mimic: {50802: Base Excess}
    eicu: [Base Excess]
    loinc: [11555-0, 1925-7]
    physionet2019: [BaseExcess]
    omop: [3012501, 3003396]

gas_total_co2:
  label: Total CO2, blood gas
  specimen: arterial blood
  unit: mmol/L
  units: {mEq/L: 1}
  plausible: [1, 90]
  typical: [15, 36]
  normal: [21, 30]
  by_specimen: {venous: venous_total_co2}
  aliases: [calculated total CO2, arterial total CO2]
  items:
    mimic: {50804: Calculated Total CO2}
    eicu: [Total CO2]
    loinc: [34728-6, 41647-9, 2026-3]
    omop: [3031147, 3037663]

gas_bicarbonate:
  label: Bicarbonate, blood gas
  specimen: blood
  unit: mmol/L
  units: {mEq/L: 1}
  plausible: [1, 80]
  typical: [15, 36]
  normal: [21, 30]
  aliases: [arterial bicarbonate, arterial HCO3, venous HCO3, blood gas HCO3, calculated bicarbonate, calculated HCO3,
    actual bicarbonate, actual HCO3, venous blood gas bicarbonate]
  items:
    mimic: {50803: "Calculated Bicarbonate, Whole Blood"}
    eicu: [HCO3]
    loinc: [1959-6, 1960-4, 14627-4]
    omop: [3008152, 3006576]

carboxyhemoglobin:
  label: Carboxyhaemoglobin
  specimen: blood
  unit: "%"
  plausible: [0, 80]
  aliases: [COHb, carboxy hemoglobin, carboxyhemoglobin/hemoglobin, FCOHb, HbCO, CO hemoglobin]
  items:
    mimic: {50805: Carboxyhemoglobin}
    eicu: [Carboxyhemoglobin]
    loinc: [20563-3]
    omop: [3023081]

methemoglobin:
  label: Methaemoglobin
  specimen: blood
  unit: "%"
  plausible: [0, 90]
  aliases: [MetHb, met hemoglobin, methemoglobin/hemoglobin, FMetHb]
  items:
    mimic: {50814: Methemoglobin}
    eicu: [Methemoglobin]
    loinc: [2614-6]
    omop: [3007930]

venous_ph:
  label: Venous pH
  specimen: venous blood
  unit: pH
  plausible: [6.3, 8]
  typical: [7.1, 7.55]
  normal: [7.31, 7.41]  # conventional
  aliases: [pH venous]
  items:
    loinc: [2746-6]
    clif: [ph_venous]
    omop: [3012544]

venous_po2:
  label: Venous pO2
  specimen: venous blood
  unit: mmHg
  units: {kPa: 7.50062}
  plausible: [5, 800]
  typical: [22, 90]
  aliases: [PvO2, pO2 venous, venous oxygen partial pressure]
  items:
    loinc: [2705-2]

venous_pco2:
  label: Venous pCO2
  specimen: venous blood
  unit: mmHg
  units: {kPa: 7.50062}
  plausible: [5, 250]
  typical: [25, 75]
  normal: [41, 51]  # conventional
  aliases: [PvCO2, pCO2 venous, venous CO2 partial pressure]
  ambiguous: [venous CO2 (mmHg)]
  items:
    loinc: [2021-4]
    clif: [pco2_venous]
    omop: [3021447]

venous_so2:
  label: Venous oxygen saturation
  specimen: venous blood
  unit: "%"
  units: {fraction: 100}
  plausible: [5, 100]
  typical: [45, 90]
  aliases: [SvO2, ScvO2, venous sO2]
  items:
    loinc: [2711-0, 19224-5]
    clif: [so2_central_venous, so2_mixed_venous]
    omop: [3018465]

venous_base_excess:
  label: Venous base excess
  specimen: venous blood
  unit: mmol/L
  units: {mEq/L: 1}
  plausible: [-45, 45]
  typical: [-10, 10]
  aliases: [venous BEecf]
  ambiguous: [venous BE]
  items:
    loinc: [1927-3]

venous_total_co2:
  label: Venous total CO2, blood gas
  specimen: venous blood
  unit: mmol/L
  units: {mEq/L: 1}
  plausible: [1, 90]
  typical: [15, 36]
  items:
    loinc: [2027-1]

po2:
  label: pO2, vessel not stated
  specimen: blood
  unit: mmHg
  units: {kPa: 7.50062}
  plausible: [5, 800]
  typical: [25, 250]
  aliases: [oxygen partial pressure, oxygen tension]
  items:
    loinc: [11556-8]
    omop: [3027315]

pco2:
  label: pCO2, vessel not stated
  specimen: blood
  unit: mmHg
  units: {kPa: 7.50062}
  plausible: [5, 250]
  typical: [25, 75]
  aliases: [CO2 partial pressure, CO2 tension]
  ambiguous: [CO2 (mmHg)]
  items:
    loinc: [11557-6]
    omop: [3013290]

so2:
  label: Oxygen saturation, vessel not stated
  specimen: blood
  unit: "%"
  units: {fraction: 100}
  plausible: [5, 100]
  typical: [45, 100]
  aliases: [blood gas oxygen saturation]
  ambiguous: [oxygen saturation]
  items:
    loinc: [20564-1]
    omop: [3013502, 42869608]

# Reserved: these rows are no readings, but say what the gas drawn at the same time was measured in.
specimen:
  label: Specimen of a blood gas
  items:
    mimic3: {50800: SPECIMEN TYPE}
    mimic4: {52033: Specimen Type}

oxyhemoglobin:
  label: Oxyhaemoglobin
  specimen: blood
  unit: "%"
  plausible: [0, 100]
  aliases: [O2Hb, FO2Hb, oxy hemoglobin]
  items:
    eicu: [Oxyhemoglobin]
    loinc: [11559-2, 2714-4]

oxygen_content:
  label: Oxygen content
  specimen: blood
  unit: mL/dL
  units: {vol%: 1, mls/dL: 1}
  plausible: [0, 35]
  aliases: [ctO2]
  items:
    eicu: [O2 Content]
    loinc: [57800-5]

base_deficit:
  label: Base deficit
  specimen: blood
  unit: mmol/L
  units: {mEq/L: 1}
  plausible: [-45, 45]
  items:
    loinc: [30318-0, 1922-4]

alveolar_arterial_gradient:
  label: Alveolar-arterial gradient
  unit: mmHg
  units: {kPa: 7.50062}
  plausible: [-50, 720]
  aliases: [A-a gradient, AaDO2]
  items:
    mimic: {50801: Alveolar-arterial Gradient}
    loinc: [19991-9]
    omop: [3007913]

gas_temperature:
  label: Temperature, as noted with a blood gas
  unit: °C
  units: {°F: {factor: 5/9, offset: -160/9}}
  plausible: [14, 46]
  by_magnitude: {°C: [14, 46], °F: [70, 115]}
  items:
    mimic: {50825: Temperature}

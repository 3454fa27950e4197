# Oxygen, ventilation and dialysis. Devices and modes are numbered by how much support they give.
# A name that ends "in blood" takes the setting that a laboratory reports beside a blood gas.
# Model-compiled; no clinician has reviewed it. docs/concepts.md explains the fields.
format_version: 1

fio2:
  label: Inspired oxygen
  unit: fraction
  units: {"%": 0.01, torr: 1}  # CareVue labels its fractions "torr".
  plausible: [0.2, 1]
  typical: [0.21, 1]
  by_magnitude: {fraction: [0.2, 1], "%": [20, 100]}
  aliases: [inspired O2 fraction, Fi02, fraction of inspired oxygen, inhaled oxygen concentration,
    inspired oxygen concentration, FiO2 set]
  ambiguous: [FiO2 in blood]
  items:
    mimic: {223835: {label: Inspired O2 Fraction, unit: "%"}}
    mimic3: {190: FiO2 Set, 189: FiO2 (Analyzed), 727: Vision FiO2, 3420: FIO2, 3422: "FIO2 [Meas]"}
    eicu: {FiO2: {unit: "%"}, FIO2 (%): {unit: "%"}, Set Fraction of Inspired Oxygen (FIO2): {unit: "%"}}
    loinc: [3150-0, 19994-3]
    physionet2012: [FiO2]
    physionet2019: [FiO2]
    omop: [3024882, 3020716]
    clif: [fio2_set]

oxygen_flow:
  label: Oxygen flow
  unit: L/min
  plausible: [0, 100]
  aliases: [O2 flow, oxygen flow rate, inhaled oxygen flow rate, oxygen liter flow]
  ambiguous: [oxygen flow in blood]
  items:
    mimic: {223834: O2 Flow}
    mimic3: {470: O2 Flow (lpm)}
    eicu: [LPM O2]
    loinc: [3151-8, 19941-4]
    clif: [lpm_set]
    omop: [3005629, 3014080]

peep:
  label: PEEP
  unit: cmH2O
  plausible: [0, 50]
  aliases: [positive end-expiratory pressure, PEEP set]
  ambiguous: [PEEP in blood]
  items:
    mimic: {220339: PEEP set}
    mimic3: {506: PEEP Set}
    eicu: [PEEP]
    loinc: [20077-4]
    clif: [peep_set]
    omop: [3022875]

tidal_volume:
  label: Tidal volume
  unit: mL
  units: {L: 1000}
  plausible: [20, 3000]
  typical: [200, 800]
  aliases: [exhaled tidal volume]
  ambiguous: [Vt, TV, tidal volume in blood]
  items:
    mimic: {224685: Tidal Volume (observed)}
    mimic3: {682: Tidal Volume (Obser)}
    eicu: [TV, Exhaled TV (patient), Exhaled TV (machine), Exhaled Vt, Tidal Volume Observed (VT)]
    clif: [tidal_volume_obs]
    omop: [21490854]
    loinc: [76222-9]

etco2:
  label: End-tidal CO2
  unit: mmHg
  units: {kPa: 7.50062}
  plausible: [1, 150]
  typical: [20, 55]
  normal: [35, 45]
  items:
    mimic: {228640: EtCO2}
    mimic3: {1817: ETCO2}
    eicu: [etco2]
    physionet2019: [EtCO2]
    loinc: [19891-1]

mechanical_ventilation:
  label: Mechanical ventilation (1 = yes)
  plausible: [0, 1]
  aliases: [MechVent]
  items:
    physionet2012: [MechVent]
    clif: [imv]
    eicu: [RT Vent On/Off]

gas_fio2:
  label: Inspired oxygen, as noted with a blood gas
  unit: fraction
  units: {"%": 0.01}
  plausible: [0.2, 1]
  by_magnitude: {fraction: [0.2, 1], "%": [20, 100]}
  items:
    mimic: {50816: {label: Oxygen, unit: "%"}}

# 0 room air, 1 cannula or mask, 2 high-flow cannula, 3 CPAP or bilevel mask, 4 tracheostomy, 5 endotracheal tube.
oxygen_device:
  label: Oxygen device
  plausible: [0, 5]
  words: {None: 0, Room air: 0, RA: 0, Nasal cannula: 1, NC: 1, Face mask: 1, Simple mask: 1, Face tent: 1,
    Aerosol-cool: 1, Medium conc mask: 1, Venti mask: 1, Venturi mask: 1, Non-rebreather: 1, High flow neb: 1,
    Hi Flow Neb: 1, Ultrasonic neb: 1, Vapomist: 1, Oxymizer: 1, High flow nasal cannula: 2, High flow NC: 2, HFNC: 2,
    CPAP mask: 3, Bipap mask: 3, CPAP: 3, BiPAP: 3, NIPPV: 3, NIV: 3, Tracheostomy tube: 4, Trach mask: 4,
    Trach collar: 4, Endotracheal tube: 5, Ventilator: 5, IMV: 5, Other: null, Other/Remarks: null, T-piece: null}
  aliases: [O2 device, O2 delivery device, oxygen delivery method]
  items:
    mimic: {226732: O2 Delivery Device(s)}
    mimic3: {467: O2 Delivery Device}
    omop: [4036936]
    clif: [device_category]

# 0 standby, 1 non-invasive, 2 invasive. A mode that may be by mask or by tube is not testable.
ventilator_mode:
  label: Ventilator mode
  plausible: [0, 2]
  words: {Standby: 0, NIV: 1, NIV-ST: 1, DuoPaP: 1, nCPAP-PS: 1, CMV: 2, (S) CMV: 2, P-CMV: 2, CMV/ASSIST: 2,
    CMV/ASSIST/AutoFlow: 2, CMV/AutoFlow: 2, Assist Control: 2, VOL/AC: 2, PRES/AC: 2, PRVC/AC: 2, PRVC/SIMV: 2,
    Pressure Control: 2, PCV+: 2, PCV+/PSV: 2, PCV+Assist: 2, SIMV: 2, SIMV+PS: 2, P-SIMV: 2, SIMV/AutoFlow: 2,
    SIMV/PRES: 2, SIMV/VOL: 2, SIMV/PSV: 2, SIMV/PSV/AutoFlow: 2, MMV: 2, MMV/AutoFlow: 2, MMV/PSV: 2,
    MMV/PSV/AutoFlow: 2, APV (cmv): 2, APV (simv): 2, ASV: 2, VS: 2, SPONT: 2, APRV: 2, APRV/Biphasic+ApnPress: 2,
    APRV/Biphasic+ApnVol: 2, Pressure Support: 2, PSV/SBT: 2, CPAP+PS: 2, CPAP/PPS: 2, CPAP/PSV: 2, CPAP/PSV+ApnPres: 2,
    CPAP/PSV+ApnVol: 2, CPAP/PSV+Apn TCPL: 2, Apnea Ventilation: 2, SYNCHRON MASTER: 2, SYNCHRON SLAVE: 2,
    Assist Control-Volume Control: 2, ACVC: 2, Pressure-Regulated Volume Control: 2, PRVC: 2, Volume Support: 2,
    CPAP: null, Ambient: null, Other/Remarks: null, Pressure Support/CPAP: null, PS or CPAP: null, Other: null}
  aliases: [vent mode, ventilation mode]
  items:
    mimic: {223849: Ventilator Mode}
    mimic3: {720: Ventilator Mode}
    mimic4: {229314: Ventilator Mode (Hamilton)}
    loinc: [20124-4]
    omop: [3004921]
    clif: [mode_category]

set_respiratory_rate:
  label: Respiratory rate, set
  unit: /min
  plausible: [0, 100]
  aliases: [ventilator rate, set rate]
  items:
    mimic: {224688: Respiratory Rate (Set)}
    mimic3: {619: Respiratory Rate Set}
    eicu: [Vent Rate]
    loinc: [19834-1]
    clif: [resp_rate_set]
    omop: [3007469]

ventilator_respiratory_rate:
  label: Respiratory rate, total on the ventilator
  unit: /min
  plausible: [0, 120]
  aliases: [total respiratory rate]
  items:
    mimic: {224690: Respiratory Rate (Total)}
    mimic3: {615: Resp Rate (Total)}
    loinc: [19840-8]
    clif: [resp_rate_obs]

set_tidal_volume:
  label: Tidal volume, set
  unit: mL
  units: {L: 1000}
  plausible: [20, 3000]
  typical: [200, 800]
  aliases: [set Vt]
  items:
    mimic: {224684: Tidal Volume (set)}
    mimic3: {683: Tidal Volume (Set)}
    loinc: [20112-9]
    clif: [tidal_volume_set]
    eicu: [Tidal Volume (set)]
    omop: [3012410]

minute_volume:
  label: Minute volume
  unit: L/min
  plausible: [0, 60]
  aliases: [minute ventilation]
  items:
    mimic: {224687: Minute Volume}
    mimic3: {450: Minute Volume(Obser)}
    loinc: [75959-7]
    clif: [minute_vent_obs]
    omop: [21490753]

pressure_support:
  label: Pressure support
  unit: cmH2O
  plausible: [0, 60]
  aliases: [PSV level]
  items:
    mimic: {224701: PSV Level}
    mimic3: {578: Pressure Support}
    eicu: [Pressure Support]
    loinc: [20079-0]
    clif: [pressure_support_set]
    omop: [3000461]

peak_pressure:
  label: Peak inspiratory pressure
  unit: cmH2O
  plausible: [0, 100]
  typical: [10, 45]
  aliases: [peak airway pressure, Ppeak]
  ambiguous: [PIP]
  items:
    mimic: {224695: Peak Insp. Pressure}
    mimic3: {535: Peak Insp. Pressure}
    eicu: [Peak Airway/Pressure, Peak Insp. Pressure]
    loinc: [60951-1, 76531-3]
    clif: [peak_inspiratory_pressure_obs]
    omop: [21490650]

plateau_pressure:
  label: Plateau pressure
  unit: cmH2O
  plausible: [0, 100]
  aliases: [Pplat]
  items:
    mimic: {224696: Plateau Pressure}
    mimic3: {543: Plateau Pressure}
    loinc: [76259-1]
    clif: [plateau_pressure_obs]
    eicu: [Plateau Pressure]
    omop: [36303946]

mean_airway_pressure:
  label: Mean airway pressure
  unit: cmH2O
  plausible: [0, 80]
  typical: [5, 25]
  aliases: [Pmean]
  ambiguous: [MAP]
  items:
    mimic: {224697: Mean Airway Pressure}
    mimic3: {444: Mean Airway Pressure}
    loinc: [76530-5, 60949-5]
    clif: [mean_airway_pressure_obs]
    eicu: [Mean Airway Pressure]
    omop: [42527086]

dialysis:
  label: Dialysis (1 = yes)
  plausible: [0, 1]
  words: {CVVH: 1, CVVHD: 1, CVVHDF: 1, SCUF: 1, CAVH: 1, CAVHD: 1, IHD: 1, Hemodialysis: 1, Peritoneal: 1, "yes": 1,
    "no": 0, Other/Remarks: null}
  aliases: [CRRT mode, renal replacement therapy]
  items:
    mimic: {227290: CRRT mode}
    mimic3: {152: Dialysis Type}

dialysis_blood_flow:
  label: Blood flow through the dialysis circuit
  unit: mL/min
  plausible: [0, 600]
  items:
    mimic: {224144: Blood Flow (ml/min)}
    mimic3: {79: Blood Flow ml/min}

ultrafiltrate:
  label: Ultrafiltrate
  unit: mL
  units: {L: 1000}
  additive: true
  plausible: [0, 10000]
  aliases: [ultrafiltrate output]
  items:
    mimic: {226457: Ultrafiltrate Output}
    eicu: [HemodialysisOut]

total_peep:
  label: PEEP, total
  unit: cmH2O
  plausible: [0, 60]
  items:
    mimic: {224700: Total PEEP Level}
    loinc: [76247-6]
    omop: [42527140]

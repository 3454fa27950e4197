format_version: 1
name: Chen
source: Points from the abstract of the original paper. The threshold is the case study's.
threshold: ">= 13"
components:
  age: {input: age, bands: {">= 70": 4}}
  prior infarction: {input: prior_infarction, points: 5}
  diabetes: {input: diabetes, points: 4}
  hypotension: {input: hypotension, points: 6}
  ejection fraction: {input: lvef, bands: {"<= 45": 4}}
  anaemia: {input: anaemia, points: 3}
  clearance: {input: clearance, bands: {"< 60": 7}}
  HDL: {input: hdl, bands: {"< 1": 3}}
  urgent PCI: {input: urgent_pci, points: 3}

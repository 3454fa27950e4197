format_version: 1
name: AGEF
source: The formula from the abstract of the original paper. The threshold is the case study's.
# Age 60 with an ejection fraction of 60% already scores 1, so this threshold flags nearly everyone.
threshold: ">= 0.66"
components:
  age over ejection fraction: {input: age, over: lvef}
  kidney function: {input: egfr, bands: {"< 60": 1}}

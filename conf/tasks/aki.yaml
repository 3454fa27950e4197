format_version: 1
description: Acute kidney injury (KDIGO stage 1 or more) within 48 hours, predicted every 6 hours for a week.
at: {every: 6h, until: 7d}
where: [not kidney_failure, not kdigo_stage >= 1]
# With no creatinine or urine to stage, the outcome is unknown and not 0.
outcome: {when: kdigo_stage >= 1, within: 48h, requires: [kdigo_stage]}
comparators: {creatinine: "last(creatinine, 7d)", sofa: sofa}

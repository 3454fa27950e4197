format_version: 1
description: Sepsis-3 within 6 hours, predicted every hour for a week in patients who do not have it.
at: {every: 1h, from: 4h, until: 7d}
where: [not sepsis]
outcome: {when: sepsis3, within: 6h}
comparators: {qsofa: qsofa, sirs: sirs, news2: news2}

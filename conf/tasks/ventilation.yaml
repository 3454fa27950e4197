format_version: 1
description: The start of invasive ventilation within 12 hours, predicted every 4 hours for a week.
at: {every: 4h, until: 7d}
where: [not ventilated]
outcome: {when: ventilated, within: 12h}
comparators: {news2: news2}

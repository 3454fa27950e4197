format_version: 1
description: The start of a vasopressor within 12 hours, predicted every 4 hours for a week.
at: {every: 4h, until: 7d}
where: [not on_vasopressor]
outcome: {when: on_vasopressor, within: 12h}
comparators: {shock_index: shock_index, news2: news2}

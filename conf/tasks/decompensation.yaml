format_version: 1
description: Death within 24 hours, predicted every hour from hour 4.
at: {every: 1h, from: 4h}
# A death on the ward soon after the stay counts too.
outcome: {when: death, within: 24h, after_stay: true}
comparators: {news2: news2, sofa: sofa}

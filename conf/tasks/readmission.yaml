format_version: 1
description: A new stay within 30 days, predicted at the end of each stay that the patient survives.
at: {discharge: true}
outcome: {when: readmission, within: 30d}
comparators: {charlson: charlson, news2: news2}

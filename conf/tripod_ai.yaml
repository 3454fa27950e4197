# The topics of the TRIPOD+AI checklist (Collins and others, BMJ 2024;385:e078378), named in Tercet's own words.
# `sections` are the titles of the report's sections that bear on an item. `authors` is what only they can add.
items:
  - {item: "1–4", topic: "Title, abstract, background and objectives", sections: [In brief], authors: "All of the text"}
  - {item: "5", topic: Source and dates of the data, sections: [Model card], authors: "Why this source, and its dates"}
  - {item: "6", topic: Setting and eligibility, sections: [In brief, Cohort], authors: "The setting, and treatments given"}
  - {item: "7", topic: Preparation of the data, sections: [Data quality]}
  - {item: "8", topic: The outcome, sections: [In brief], authors: "Why it was chosen, and who recorded it"}
  - {item: "9", topic: The predictors, sections: [Model card, What the models rely on], authors: "How they were measured"}
  - {item: "10", topic: Sample size, sections: [The patients], authors: "How it was decided"}
  - {item: "11", topic: Missing data, sections: [The patients, Data quality]}
  - {item: "12", topic: Analysis, sections: [Cohort, Model development, Model performance, Model card]}
  - {item: "13", topic: Class imbalance, sections: [Model card]}
  - {item: "14", topic: Fairness, sections: ["Results by age, sex and race"], authors: "What was done about it"}
  - {item: "15", topic: The model's output and thresholds, sections: [Model performance], authors: "Why a threshold was chosen"}
  - {item: "16", topic: Training against evaluation data, sections: [The patients, What differs from training]}
  - {item: "17–19", topic: "Ethics, open science, and the involvement of patients", sections: [], authors: "All of it"}
  - {item: "20", topic: The participants, sections: [Cohort, The patients]}
  - {item: "21", topic: The numbers in each analysis, sections: [Cohort]}
  - {item: "22", topic: The model in full, sections: [Model card], authors: "Where the saved model can be had"}
  - {item: "23", topic: "Performance, also in groups and across sites", sections: [Model performance, "Results by age, sex and race", Results by site]}
  - {item: "24", topic: Updating the model, sections: [Recalibration], authors: "Any other update"}
  - {item: "25–27", topic: "Interpretation, limits, and use in care", sections: [], authors: "All of it"}

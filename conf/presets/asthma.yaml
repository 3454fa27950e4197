# Who counts as having asthma: one of these diagnoses, or one of these drugs.
# The lists are Tercet's own. They are model-compiled, and no clinician has reviewed them.
format_version: 1

# Each ICD code includes those below it.
icd9: ["493"]
icd10: [J45]
snomed: ["195967001", "233678006"]
text: [asthma, asthmaticus]

# Systemic steroids and ipratropium are left out: in hospital they are mostly given for other conditions.
drugs:
  - albuterol (inhaled)
  - levalbuterol (inhaled)
  - salmeterol (inhaled)
  - formoterol (inhaled)
  - beclomethasone (inhaled)
  - budesonide (inhaled)
  - budesonide-formoterol (inhaled)
  - fluticasone (inhaled)
  - fluticasone-salmeterol (inhaled)
  - mometasone (inhaled)
  - cromolyn (inhaled)
  - montelukast
  - zafirlukast
  - zileuton
  - theophylline
  - aminophylline
  - omalizumab

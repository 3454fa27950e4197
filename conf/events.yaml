# How the text of an order becomes the name of an event. Model-compiled; no clinician has reviewed it.
# A drug that is not listed still loses its strength, form and salt, and keeps its own name.
format_version: 1

# Each drug with its brands, abbreviations and misspellings.
drugs:
  acetaminophen: [tylenol, paracetamol, ofirmev]
  acetazolamide: [diamox]
  albumin: [albumin human]
  albuterol: [salbutamol, ventolin, proventil, proair]
  albuterol-ipratropium: [ipratropium-albuterol, duoneb, combivent]
  aminophylline: []
  amiodarone: [cordarone]
  aspirin: [acetylsalicylic acid]
  atorvastatin: [lipitor]
  beclomethasone: [beclometasone, qvar]
  bisacodyl: [dulcolax]
  budesonide: [pulmicort]
  budesonide-formoterol: [symbicort]
  bumetanide: [bumex]
  calcium chloride: []
  calcium gluconate: [ca gluconate]
  cefazolin: [ancef]
  cefepime: [maxipime]
  ceftriaxone: [rocephin]
  ciprofloxacin: [cipro]
  cisatracurium: [nimbex]
  clopidogrel: [plavix]
  cromolyn: []
  dexamethasone: [decadron]
  dexmedetomidine: [precedex]
  dextrose: []
  dextrose 5%: [d5w, d5]
  dextrose 50%: [d50, d50w]
  digoxin: [lanoxin]
  diltiazem: [cardizem]
  diphenhydramine: [benadryl]
  dobutamine: []
  docusate: [colace]
  dopamine: []
  enoxaparin: [lovenox]
  epinephrine: [adrenaline, epinephrine-k]
  famotidine: [pepcid]
  fentanyl: [sublimaze]
  fluticasone: [flovent]
  fluticasone-salmeterol: [advair, seretide]
  formoterol: []
  fresh frozen plasma: [ffp]
  furosemide: [lasix, frusemide]
  glucagon: [glucagen]
  haloperidol: [haldol]
  heparin: [heparin porcine]
  hydralazine: []
  hydrocodone-acetaminophen: [norco, vicodin]
  hydrocortisone: [solu-cortef, solucortef]
  hydromorphone: [dilaudid]
  insulin: [insulin regular, regular insulin, insulin human regular, insulin regular human, humulin-r insulin, humulin r, novolin r]
  insulin aspart: [novolog, aspart insulin]
  insulin glargine: [lantus, insulin-glargine, glargine]
  insulin lispro: [humalog, insulin humalog, insulin-lispro]
  ipratropium: [atrovent]
  labetalol: [labetolol]
  lactated ringers: [lr, lactated ringer's, ringer's lactate]
  levalbuterol: [xopenex]
  levetiracetam: [keppra]
  levofloxacin: [levaquin]
  levothyroxine: [synthroid]
  lisinopril: []
  lorazepam: [ativan]
  magnesium sulfate: [magnesium sulphate, mgso4, mag sulfate, magnesium sulf]
  meropenem: [merrem]
  methylprednisolone: [solumedrol, solu-medrol]
  metoclopramide: [reglan]
  metoprolol: [lopressor, toprol]
  metronidazole: [flagyl]
  midazolam: [versed]
  mometasone: [asmanex]
  montelukast: [singulair]
  morphine: [ms contin]
  naloxone: [narcan]
  nesiritide: [natrecor]
  nitroglycerin: [nitroglycerine, nitroglycerine-k, glyceryl trinitrate]
  nitroprusside: [nipride, sodium nitroprusside]
  norepinephrine: [noradrenaline, levophed, levophed-k]
  octreotide: [sandostatin]
  omalizumab: [xolair]
  ondansetron: [zofran]
  oxycodone-acetaminophen: [percocet]
  packed red blood cells: [packed rbc's, packed rbcs, prbc, prbcs]
  pantoprazole: [protonix]
  pentobarbital: [pentobarbitol]
  phenylephrine: [neosynephrine, neo-synephrine, neosynephrine-k]
  phenytoin: [dilantin]
  phytonadione: [vitamin k]
  piperacillin-tazobactam: [zosyn]
  potassium chloride: [kcl, k-dur, klor-con, potassium chl]
  potassium phosphate: [k phos, k-phos]
  prednisolone: []
  prednisone: []
  propofol: [diprivan]
  salmeterol: [serevent]
  senna: [sennosides, senokot]
  sodium bicarbonate: [nahco3, na bicarbonate]
  sodium chloride: [nacl]
  sodium chloride 0.45%: [1/2 ns, .45% normal saline]
  sodium chloride 0.9%: [ns, nss, normal saline]
  sodium polystyrene sulfonate: [kayexalate]
  spironolactone: [aldactone]
  theophylline: []
  tiotropium: [spiriva, tiotropium monohydrate]
  tirofiban: [aggrastat]
  vancomycin: [vanco, vancocin]
  vasopressin: []
  warfarin: [coumadin]
  zafirlukast: [accolate]
  zileuton: [zyflo]

procedures:
  chest x-ray: [chest xray, cxr]
  ekg: [ecg, electrocardiogram]
  hemodialysis: [haemodialysis]
  intubation: [endotracheal intubation]
  invasive ventilation: [mechanical ventilation]

# Words, in a drug's name or its route, for uses that change what the drug does. They stay in the event's name.
routes:
  nasal: [intranasal, nostril, nostrils, nare, nares, flonase, nasonex]
  ophthalmic: [ophth, opth, ophthal, eye, eyes]
  otic: [ear, ears]
  topical: [cream, ointment, oint, lotion, jelly]
  inhaled: [inhaler, inhalation, inhale, inh, inhl, neb, nebs, nebulizer, nebuliser, nebulization, mdi, hfa, diskus]
  irrigation: [irrigant]
  crrt: []
  prophylaxis: []

# Abbreviations that are trusted in a route column only.
route_codes:
  nasal: [nu, nas]
  ophthalmic: [ou, os, od]
  otic: [au]
  topical: [tp, top]
  inhaled: [ih, svn]
  irrigation: [irr]
  systemic: [po, oral, ng, iv, intravenous, im, sc]

# Taken as inhaled unless another route is stated.
usually_inhaled: [albuterol, albuterol-ipratropium, beclomethasone, budesonide, budesonide-formoterol, fluticasone,
  fluticasone-salmeterol, formoterol, ipratropium, levalbuterol, salmeterol, tiotropium]

# Dropped after a drug's first word, unless that word is a mineral, whose salt is the drug.
salts: [acetate, besylate, bisulfate, bitartrate, bromide, calcium, citrate, dipropionate, disodium, fumarate, furoate,
  gluconate, hbr, hcl, hyclate, hydrobromide, hydrochloride, lactate, maleate, mesylate, na, phosphate, potassium,
  propionate, sod, sodium, succ, succinate, sulf, sulfate, sulphate, tartrate, xinafoate]
minerals: [aluminum, ammonium, barium, calcium, ferric, ferrous, iron, iso-osmotic, isotonic,
  lithium, magnesium, potassium, silver, sodium, zinc]

# Dose forms and packaging, dropped wherever they stand.
forms: [adv, aers, amp, btl, crtrdg-ndl, emul, emulsion, extended-release, flexpen, for, intravenous, liqd, mdv, mini-bag, nebu,
  p.f, pgbk, piggyback, prmx, rect, rectal, respule, sso, sub-q, subq, sublingual, syrg, tb12, tb24, tbdp,
  abboject, bag, bolus, cap, caps, capsule, chew, chewable, concentrate, cont, cr, crys, delayed, disintegrating, dr, drip,
  ds, ec, elixir, er, extended, flex, ij, in, infusion, inj, injectable, injection, ir, iv, ivpb, liq, liquid, lvp, mbp, odt, oral,
  pack, packet, pb, pf, po, powder, prefilled, premix, re, release, replacement, sc, sdv, sl, soln, solp, solr, solution, sr, ss,
  spray, subl, supp, suppository, susp, suspension, syr, syringe, syrup, tab, tablet, tabs, tbcr, tbec, tr, ud, vial, volume, xl, xr]

# Fluids that a drug is mixed in, dropped after the drug's name.
diluents: [d5, d5ns, d5w, dextrose, dextrose-nacl, nacl, ns, sw, 1/2ns, water]

# At another concentration these are another treatment.
strength_matters: [dextrose, sodium chloride]

# Not events when prescribed or given: they carry a drug, or keep a line open.
carriers: [amp, bag, carrier, dextrose 5%, gastric meds, iso-osmotic dextrose, iso-osmotic sodium chloride, ivf, piggyback,
  intake, pre-admission intake, sodium chloride 0.9%, soln, soln., solution, sterile water, sw, syringe, tf residual, vial]
line_care: [flush, lock, dwell, clearance]

classes:
  vasopressor: [norepinephrine, epinephrine, dopamine, phenylephrine, vasopressin]
  antibiotic: [cefazolin, cefepime, ceftriaxone, ciprofloxacin, levofloxacin, meropenem, metronidazole, piperacillin,
    vancomycin]
  loop diuretic: [furosemide, bumetanide]
  anticoagulant: [heparin, enoxaparin, warfarin]
  dialysis: [hemodialysis, dialysis - crrt]
  ventilation: [invasive ventilation, non-invasive ventilation]
  culture: [blood culture, urine culture]

# Fluids, minerals, feeds, contrast, and preparations for the eye and skin. Model-compiled; no clinician has reviewed it.
# Class, then ingredient, then its other names. Brands have capitals. See docs/drugs.md.
format_version: 1

crystalloid:
  sodium chloride 0.9%: ns, nss, normal saline, saline, isotonic saline, 0.9ns
  sodium chloride 0.45%: 1/2 ns, 1/2 normal saline, half normal saline, half ns, 0.45 ns
  sodium chloride 0.225%: 1/4 ns, quarter normal saline
  lactated ringers: lr, rl, lactated ringer, ringers lactate, ringer lactate, lact ringers, ringers, hartmanns, hartmann,
    compound sodium lactate
  balanced electrolytes: Plasma-Lyte, Plasmalyte, Normosol, Isolyte, electrolyte-a, electrolyte-r, ringers acetate
  dextrose 5%: d5w, d5
  iv fluid: fluid, fluids, ivf, mivf, diluent
  crystalloid:
colloid:
  albumin: Albuminar, Albutein, Buminate, Flexbumin, Plasbumin
  hetastarch: Hespan, Hextend, Voluven, hydroxyethyl starch
  dextran:
  succinylated gelatin: Gelofusine
  colloid:
other fluid:
  sodium chloride: nacl
  sodium chloride 3%:
  sodium chloride hypertonic: hypertonic saline, hts
  dextrose: Glutose, glucose, dext
  dextrose 10%: d10w, d10
  dextrose 20%: d20w, d20
  dextrose 25%: d25w, d25
  dextrose 50%: d50w, d50
  sterile water: sw, swfi, water, bacteriostatic water
  free water: tap water
  dialysate: PrismaSate, PrismaSol, Phoxillum, Dianeal, NxStage, PureFlow
  citrate anticoagulant: acd-a, citrate dextrose, anticoagulant citrate dextrose
electrolyte:
  potassium chloride: K-Dur, Klor-Con, K-Lor, K-Tab, Micro-K, Sando-K, Slow-K, Kay Ciel, Kayciel, kcl, kdur, pot chloride, k rider
  potassium phosphate: K-Phos, kphos, kpo4, pot phosphate
  potassium acetate: k acetate
  potassium bicarbonate: Effer-K, K-Lyte
  potassium citrate: Urocit-K
  potassium:
  sodium phosphate: naphos, napo4, sodium glycerophosphate
  sodium bicarbonate: nahco3, bicarbonate, hco3
  sodium acetate:
  sodium citrate:
  magnesium sulfate: mgso4, mg sulfate
  magnesium oxide: Mag-Ox, magox
  magnesium chloride: Slow-Mag
  magnesium gluconate:
  magnesium:
  calcium gluconate:
  calcium chloride: cacl, cacl2
  calcium citrate: Citracal
  calcium:
  phosphorus:
  tromethamine: THAM
  ammonium chloride:
potassium binder:
  sodium polystyrene sulfonate: Kayexalate, Kionex, sodium polystyrene, polystyrene sulfonate, sps
  patiromer: Veltassa
  sodium zirconium cyclosilicate: Lokelma, sodium zirconium
phosphate binder:
  sevelamer: Renagel, Renvela
  calcium acetate: PhosLo
  lanthanum: Fosrenol
  ferric citrate: Auryxia
  sucroferric oxyhydroxide: Velphoro
iron:
  ferrous sulfate: Feosol, feso4, iron sulfate
  ferrous gluconate: Fergon
  ferrous fumarate:
  iron sucrose: Venofer
  iron dextran: INFeD
  iron polysaccharide: Niferex, Ferrex, polysaccharide iron
  ferric gluconate: Ferrlecit, sodium ferric gluconate
  ferric carboxymaltose: Injectafer, Ferinject
  ferumoxytol: Feraheme
  iron:
vitamin:
  thiamine: vitamin b1, vitamin b-1
  riboflavin: vitamin b2
  pyridoxine: vitamin b6, vitamin b-6
  folic acid: Folvite, folate
  cyanocobalamin: vitamin b12, vitamin b-12, b12
  ascorbic acid: vitamin c, ascorbate
  cholecalciferol: vitamin d3, vitamin d-3, colecalciferol
  ergocalciferol: Drisdol, vitamin d2
  vitamin d:
  calcitriol: Rocaltrol
  alfacalcidol:
  paricalcitol: Zemplar
  doxercalciferol: Hectorol
  vitamin a: retinol
  vitamin e: tocopherol
  vitamin b complex: b complex
  biotin:
  multivitamin: Centrum, Theragran, Nephrocaps, Nephro-Vite, Infuvite, Pabrinex, Thera, multivitamins, multi-vitamin,
    multiple vitamin, multiple vitamins, multivit, prenatal vitamin, prenatal vitamins, vitamins, mvi, banana bag
supplement:
  zinc sulfate:
  zinc:
  selenium:
  copper: cupric chloride, cupric sulfate
  trace elements:
  levocarnitine: Carnitor, carnitine
  coenzyme q10: ubidecarenone
  glucosamine:
  chondroitin:
  glutamine:
  arginine:
  citric acid:
  potassium iodide: SSKI
  sodium fluoride:
  chromium:
  manganese:
  lutein:
  cranberry:
  ginkgo:
  turmeric:
  cysteine:
  pantothenic acid:
  niacinamide: nicotinamide
  methylfolate: Deplin
parenteral nutrition:
  parenteral nutrition: Clinimix, Kabiven, tpn, ppn
  amino acids: Aminosyn, Travasol, TrophAmine, amino acid
  lipid emulsion: Intralipid, SMOFlipid, Liposyn, fat emulsion, lipids
enteral nutrition:
  enteral nutrition: Ensure, Boost, Glucerna, Jevity, Nepro, Osmolite, Promote, Replete with Fiber, Nutren, Peptamen,
    Impact, Fibersource, Isosource, Novasource, Pulmocare, Vivonex, Vital AF, Vital High Protein, Two Cal, TwoCal,
    Probalance, Respalor, Ultracal, Deliver 2.0, Criticare, Oxepa, Pivot, Nutrison, Fresubin, Fortisip, tube feed,
    tube feeding, tube feeds, enteral feed
  protein supplement: Beneprotein, ProSource, Pro-Stat, ProMod
iodinated contrast:
  iohexol: Omnipaque
  iodixanol: Visipaque
  iopamidol: Isovue
  iopromide: Ultravist
  ioversol: Optiray
  iomeprol: Iomeron
  iothalamate: Conray
  ioxaglate: Hexabrix
  diatrizoate: Gastrografin, Gastroview, Hypaque
gadolinium contrast:
  gadobutrol: Gadavist, Gadovist
  gadoterate: Dotarem, Clariscan
  gadobenate: MultiHance
  gadoteridol: ProHance
  gadopentetate: Magnevist
  gadodiamide: Omniscan
  gadoxetate: Eovist
contrast:
  barium sulfate: Readi-Cat, barium
  perflutren: Definity, Optison
  sulfur hexafluoride: Lumason
  indocyanine green:
  fluorescein:
eye preparation:
  artificial tears: Refresh, Systane, Lacri-Lube, Lacrilube, Tears Naturale, GenTeal, artificial tear, ocular lubricant,
    polyvinyl alcohol, carboxymethylcellulose, hypromellose, carmellose
  latanoprost: Xalatan
  bimatoprost: Lumigan
  travoprost: Travatan
  timolol: Timoptic
  levobunolol:
  brimonidine: Alphagan
  apraclonidine:
  dorzolamide: Trusopt
  brinzolamide: Azopt
  pilocarpine: Salagen
  cyclopentolate: Cyclogyl
  tropicamide: Mydriacyl
  homatropine:
  olopatadine: Patanol, Pataday
  ketotifen: Zaditor
  loteprednol: Lotemax
  fluorometholone:
  naphazoline:
  sulfacetamide:
  netarsudil: Rhopressa
  tafluprost:
  difluprednate: Durezol
  nepafenac: Nevanac
  bromfenac:
  lifitegrast: Xiidra
  carbachol:
  acetylcholine: Miochol
  tetrahydrozoline: Visine
  ranibizumab: Lucentis
  aflibercept: Eylea
skin or mouth preparation:
  chlorhexidine: Peridex, Hibiclens, PerioGard, chg
  povidone iodine: Betadine
  hydrogen peroxide:
  carbamide peroxide: Debrox
  sodium hypochlorite: Dakins
  acetic acid:
  mupirocin: Bactroban
  bacitracin:
  silver sulfadiazine: Silvadene
  silver nitrate:
  mafenide: Sulfamylon
  collagenase: Santyl
  papain:
  urea:
  zinc oxide: Desitin
  petrolatum: Aquaphor, Vaseline
  emollient: Eucerin, Hydrocerin, Lubriderm
  lanolin:
  ammonium lactate: Lac-Hydrin, AmLactin
  calamine:
  camphor:
  menthol:
  methyl salicylate:
  salicylic acid:
  capsaicin: Zostrix
  witch hazel: Tucks
  pramoxine:
  clobetasol: Temovate
  fluocinonide: Lidex
  fluocinolone: Synalar
  desonide:
  econazole:
  ciclopirox:
  permethrin: Elimite
  phenol: Chloraseptic
  cetylpyridinium:
  saliva substitute: Biotene, Caphosol, artificial saliva
  benzoyl peroxide:
  calcipotriene: Dovonex
  pimecrolimus: Elidel
  imiquimod: Aldara
  halobetasol:
  desoximetasone:
  tolnaftate: Tinactin
  selenium sulfide: Selsun
  coal tar:
  dimethicone:
  docosanol: Abreva
  trolamine: Aspercreme
  benzydamine: Difflam
  octenidine:
  becaplermin: Regranex

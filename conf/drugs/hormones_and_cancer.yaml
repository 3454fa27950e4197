# Hormones, and drugs for the immune system, cancer, bones and the bladder. Model-compiled; no clinician has reviewed it.
# Class, then ingredient, then its other names. Brands have capitals. See docs/drugs.md.
format_version: 1

insulin:
  insulin: Humulin R, Novolin R, Actrapid, Humulin, Novolin, insulin regular, regular insulin, ssi, riss
  insulin lispro: Humalog, Admelog, Lyumjev, lispro, lispro protamine, insulin lispro protamine
  insulin aspart: NovoLog, NovoRapid, Fiasp, aspart, aspart protamine, insulin aspart protamine
  insulin glulisine: Apidra, glulisine
  insulin glargine: Lantus, Basaglar, Toujeo, Semglee, glargine
  insulin detemir: Levemir, detemir
  insulin degludec: Tresiba, degludec
  insulin nph: Humulin N, Novolin N, Insulatard, nph, isophane
sulfonylurea:
  glipizide: Glucotrol
  glyburide: DiaBeta, Micronase, Glynase, glibenclamide
  glimepiride: Amaryl
  gliclazide: Diamicron
  chlorpropamide:
  tolbutamide:
sglt2 inhibitor:
  empagliflozin: Jardiance
  dapagliflozin: Farxiga, Forxiga
  canagliflozin: Invokana
  ertugliflozin: Steglatro
antidiabetic:
  metformin: Glucophage, Glumetza
  pioglitazone: Actos
  rosiglitazone: Avandia
  sitagliptin: Januvia
  saxagliptin: Onglyza
  linagliptin: Tradjenta
  alogliptin: Nesina
  repaglinide: Prandin
  nateglinide: Starlix
  acarbose: Precose
  exenatide: Byetta, Bydureon
  liraglutide: Victoza, Saxenda
  dulaglutide: Trulicity
  semaglutide: Ozempic, Rybelsus, Wegovy
  tirzepatide: Mounjaro, Zepbound
  pramlintide: Symlin
  miglitol:
  lixisenatide:
  vildagliptin:
corticosteroid:
  hydrocortisone: Solu-Cortef, Solucortef, Cortef, Anusol-HC
  methylprednisolone: Solu-Medrol, Solumedrol, Medrol, Depo-Medrol, methylpred
  prednisone: Deltasone
  prednisolone: Orapred, Prelone, Pred Forte
  dexamethasone: Decadron
  betamethasone: Celestone, Diprolene
  triamcinolone: Kenalog, Nasacort
  cortisone:
  fludrocortisone: Florinef
  deflazacort:
hormone:
  levothyroxine: Synthroid, Levoxyl, Levothroid, Unithroid, Euthyrox, thyroxine
  liothyronine: Cytomel, Triostat
  desiccated thyroid: Armour Thyroid
  glucagon: GlucaGen, Baqsimi
  desmopressin: DDAVP, Stimate
  cosyntropin: Cortrosyn, Synacthen, tetracosactide
  calcitonin: Miacalcin
  oxytocin: Pitocin, Syntocinon
  somatropin:
  teriparatide: Forteo
  estradiol: Estrace, Climara, Vivelle
  ethinyl estradiol: ethinylestradiol
  conjugated estrogens: Premarin, estrogens
  progesterone: Prometrium
  medroxyprogesterone: Provera, Depo-Provera
  megestrol: Megace
  levonorgestrel: Mirena
  norethindrone: norethisterone
  norgestimate:
  norelgestromin:
  desogestrel:
  etonogestrel: Nexplanon
  drospirenone:
  dienogest:
  testosterone: AndroGel
  oxandrolone: Oxandrin
  leuprolide: Lupron, leuprorelin
  danazol:
  goserelin: Zoladex
  degarelix: Firmagon
  corticotropin: Acthar
  carbetocin:
  chorionic gonadotropin:
  clomiphene: Clomid
  norgestrel:
  mestranol:
  estriol:
  tibolone:
other metabolic drug:
  methimazole: Tapazole, thiamazole
  carbimazole:
  propylthiouracil: ptu
  cabergoline: Dostinex
  diazoxide: Proglycem
  allopurinol: Zyloprim
  febuxostat: Uloric
  colchicine: Colcrys
  probenecid:
  rasburicase: Elitek
  alendronate: Fosamax, alendronic acid
  risedronate: Actonel
  ibandronate: Boniva
  pamidronate: Aredia
  zoledronic acid: Zometa, Reclast, zoledronate
  denosumab: Prolia, Xgeva
  raloxifene: Evista
  cinacalcet: Sensipar
  hyaluronidase: Hylenex, Vitrase
  pegloticase: Krystexxa
  etelcalcetide: Parsabiv
  etidronate:
  metyrapone:
  mitotane:
  hemin: Panhematin
  sodium benzoate:
  sodium phenylacetate:
  sodium phenylbutyrate: Buphenyl
  carglumic acid: Carbaglu
obstetric drug:
  methylergonovine: Methergine
  carboprost: Hemabate
  dinoprostone: Cervidil
  mifepristone:
bladder drug:
  tamsulosin: Flomax
  alfuzosin: Uroxatral
  silodosin: Rapaflo
  finasteride: Proscar
  dutasteride: Avodart
  oxybutynin: Ditropan
  tolterodine: Detrol
  solifenacin: Vesicare
  darifenacin: Enablex
  trospium: Sanctura
  mirabegron: Myrbetriq
  bethanechol: Urecholine
  methenamine: Hiprex
  fesoterodine: Toviaz
  vibegron: Gemtesa
  flavoxate:
  pentosan: Elmiron
  vardenafil: Levitra
immunosuppressant:
  tacrolimus: Prograf, Envarsus, Astagraf, fk506, tacro
  cyclosporine: Neoral, Sandimmune, Gengraf, Restasis
  mycophenolate: CellCept, Myfortic, mycophenolic acid, mmf
  sirolimus: Rapamune
  everolimus: Afinitor, Zortress
  azathioprine: Imuran
  antithymocyte globulin: Thymoglobulin, Atgam, anti-thymocyte globulin, atg
  basiliximab: Simulect
  belatacept: Nulojix
  leflunomide: Arava
  adalimumab: Humira
  infliximab: Remicade, Inflectra
  etanercept: Enbrel
  tocilizumab: Actemra
  anakinra: Kineret
  eculizumab: Soliris
  baricitinib: Olumiant
  tofacitinib: Xeljanz
  abatacept: Orencia
  alemtuzumab: Campath
  belimumab: Benlysta
  certolizumab: Cimzia
  golimumab: Simponi
  ustekinumab: Stelara
  secukinumab: Cosentyx
  vedolizumab: Entyvio
  natalizumab: Tysabri
  ocrelizumab: Ocrevus
  sarilumab: Kevzara
  ravulizumab: Ultomiris
  upadacitinib: Rinvoq
  fingolimod: Gilenya
  teriflunomide: Aubagio
  dimethyl fumarate: Tecfidera
  apremilast: Otezla
other immune drug:
  hydroxychloroquine: Plaquenil
  immune globulin: Gammagard, Gamunex, Privigen, Octagam, immunoglobulin, ivig
  rho d immune globulin: RhoGAM, Rhophylac, WinRho
  hepatitis b immune globulin: HepaGam, hbig
  tetanus immune globulin: HyperTET
  interferon:
  glatiramer: Copaxone
  tuberculin: Tubersol, Aplisol, ppd
  leucovorin: folinic acid, calcium folinate
  mesna: Mesnex
  icatibant: Firazyr
  c1 esterase inhibitor: Berinert, Cinryze
  caplacizumab: Cablivi
  peginterferon: Pegasys
  rabies immune globulin:
  cevimeline: Evoxac
  isotretinoin: Accutane
  acitretin: Soriatane
antineoplastic:
  abiraterone: Zytiga
  anastrozole: Arimidex
  arsenic trioxide: Trisenox
  asparaginase:
  azacitidine: Vidaza
  bendamustine: Treanda
  bevacizumab: Avastin
  bicalutamide: Casodex
  bleomycin:
  bortezomib: Velcade
  busulfan: Busulfex
  capecitabine: Xeloda
  carboplatin: Paraplatin
  carfilzomib: Kyprolis
  carmustine:
  cetuximab: Erbitux
  cisplatin: Platinol
  cladribine:
  cyclophosphamide: Cytoxan
  cytarabine: ara-c
  dacarbazine:
  daratumumab: Darzalex
  dasatinib: Sprycel
  daunorubicin:
  decitabine: Dacogen
  docetaxel: Taxotere
  doxorubicin: Adriamycin, Doxil
  enzalutamide: Xtandi
  epirubicin:
  erlotinib: Tarceva
  etoposide: VePesid
  exemestane: Aromasin
  fludarabine: Fludara
  fluorouracil: Adrucil, 5-fu
  fulvestrant: Faslodex
  gemcitabine: Gemzar
  hydroxyurea: Hydrea, hydroxycarbamide
  ibrutinib: Imbruvica
  idarubicin:
  ifosfamide: Ifex
  imatinib: Gleevec
  ipilimumab: Yervoy
  irinotecan: Camptosar
  lenalidomide: Revlimid
  letrozole: Femara
  melphalan: Alkeran
  mercaptopurine: Purinethol
  methotrexate: Trexall, mtx
  mitomycin:
  mitoxantrone:
  nivolumab: Opdivo
  oxaliplatin: Eloxatin
  paclitaxel: Taxol, Abraxane
  pegaspargase: Oncaspar
  pembrolizumab: Keytruda
  pemetrexed: Alimta
  rituximab: Rituxan, MabThera
  ruxolitinib: Jakafi
  tamoxifen: Nolvadex
  temozolomide: Temodar
  thalidomide: Thalomid
  thiotepa:
  topotecan: Hycamtin
  trastuzumab: Herceptin
  tretinoin: Vesanoid
  venetoclax: Venclexta
  vinblastine:
  vincristine: Oncovin
  vinorelbine: Navelbine
  acalabrutinib: Calquence
  aldesleukin: Proleukin
  apalutamide: Erleada
  atezolizumab: Tecentriq
  blinatumomab: Blincyto
  brentuximab: Adcetris
  cabazitaxel: Jevtana
  chlorambucil: Leukeran
  clofarabine:
  dactinomycin:
  durvalumab: Imfinzi
  eribulin: Halaven
  flutamide:
  gefitinib: Iressa
  gemtuzumab: Mylotarg
  ixazomib: Ninlaro
  lapatinib: Tykerb
  lenvatinib: Lenvima
  lomustine:
  midostaurin: Rydapt
  nelarabine:
  nilotinib: Tasigna
  obinutuzumab: Gazyva
  olaparib: Lynparza
  osimertinib: Tagrisso
  palbociclib: Ibrance
  panitumumab: Vectibix
  pazopanib: Votrient
  pentostatin:
  pertuzumab: Perjeta
  pomalidomide: Pomalyst
  ponatinib: Iclusig
  procarbazine:
  sorafenib: Nexavar
  sunitinib: Sutent
  temsirolimus:
  thioguanine:

# Drugs for the lungs and the gut. Model-compiled; no clinician has reviewed it.
# Class, then ingredient, then its other names. Brands have capitals. See docs/drugs.md.
format_version: 1

bronchodilator:
  albuterol: Ventolin, Proventil, ProAir, AccuNeb, salbutamol
  levalbuterol: Xopenex
  ipratropium: Atrovent
  tiotropium: Spiriva
  umeclidinium: Incruse
  aclidinium: Tudorza
  revefenacin: Yupelri
  salmeterol: Serevent
  formoterol: Foradil, Perforomist
  arformoterol: Brovana
  indacaterol:
  olodaterol: Striverdi
  vilanterol:
  terbutaline: Brethine, Bricanyl
  racepinephrine: racemic epinephrine, racemic epi, epinephrine racemic
  theophylline: Theo-Dur, Theo-24, Uniphyl
  aminophylline:
inhaled corticosteroid:
  beclomethasone: Qvar, Clenil, beclometasone
  budesonide: Pulmicort, Entocort, Rhinocort
  ciclesonide: Alvesco
  flunisolide:
  fluticasone: Flovent, Flonase, Arnuity, Flixotide
  mometasone: Asmanex, Nasonex, Elocon
other lung drug:
  montelukast: Singulair
  zafirlukast: Accolate
  zileuton: Zyflo
  cromolyn: cromoglicate, sodium cromoglicate
  omalizumab: Xolair
  mepolizumab: Nucala
  roflumilast: Daliresp
  dornase: Pulmozyme
  pirfenidone: Esbriet
  nintedanib: Ofev
  poractant: Curosurf
  beractant: Survanta
  guaifenesin: Mucinex, Robitussin
  carbocisteine:
  dextromethorphan: Delsym
  benzonatate: Tessalon
  pseudoephedrine: Sudafed
  oxymetazoline: Afrin
  benralizumab: Fasenra
  dupilumab: Dupixent
  ivacaftor: Kalydeco
  elexacaftor:
  tezacaftor:
  calfactant: Infasurf
  xylometazoline:
  ambroxol:
antihistamine:
  diphenhydramine: Benadryl
  azelastine: Astelin
  cetirizine: Zyrtec
  chlorpheniramine: Chlor-Trimeton, Piriton, chlorphenamine
  cyproheptadine: Periactin
  desloratadine: Clarinex
  fexofenadine: Allegra
  hydroxyzine: Atarax, Vistaril
  levocetirizine: Xyzal
  loratadine: Claritin
  brompheniramine:
  clemastine:
  pheniramine:
proton pump inhibitor:
  pantoprazole: Protonix
  omeprazole: Prilosec, Losec
  esomeprazole: Nexium
  lansoprazole: Prevacid
  dexlansoprazole: Dexilant
  rabeprazole: Aciphex
h2 blocker:
  famotidine: Pepcid
  ranitidine: Zantac
  cimetidine: Tagamet
  nizatidine: Axid
antacid:
  aluminum hydroxide: Amphojel, AlternaGEL
  magnesium hydroxide: milk of magnesia, mom
  calcium carbonate: Tums, Os-Cal, Oscal, Caltrate, oyster shell calcium
  sucralfate: Carafate
antiemetic:
  ondansetron: Zofran
  granisetron: Kytril
  dolasetron: Anzemet
  palonosetron: Aloxi
  metoclopramide: Reglan, Maxolon
  prochlorperazine: Compazine, Stemetil
  promethazine: Phenergan
  droperidol: Inapsine
  domperidone:
  cyclizine:
  aprepitant: Emend
  fosaprepitant:
  scopolamine: Transderm Scop, hyoscine
  meclizine: Antivert
  dimenhydrinate: Dramamine
  dronabinol: Marinol
  trimethobenzamide: Tigan
  netupitant:
  nabilone: Cesamet
laxative:
  docusate: Colace, Surfak
  senna: Senokot, sennosides, sennoside
  bisacodyl: Dulcolax
  polyethylene glycol: MiraLax, GlycoLax, GoLytely, NuLytely, MoviPrep, Movicol, Laxido, macrogol, peg 3350
  lactulose: Enulose, Kristalose, Cephulac
  psyllium: Metamucil, ispaghula
  methylcellulose: Citrucel
  polycarbophil: FiberCon, calcium polycarbophil
  magnesium citrate: Citroma, citrate of magnesia
  mineral oil: Fleet Mineral Oil, Fleet Enema Mineral Oil, liquid paraffin
  glycerin: glycerol
  sorbitol:
  sodium phosphate enema: Fleet Enema, Fleet Phospho-Soda, phosphate enema
  sodium picosulfate:
  linaclotide: Linzess
  lubiprostone: Amitiza
  methylnaltrexone: Relistor
  naloxegol: Movantik
  alvimopan: Entereg
  prucalopride: Motegrity
  plecanatide: Trulance
  naldemedine: Symproic
  castor oil:
  casanthranol:
other gut drug:
  loperamide: Imodium
  diphenoxylate:
  bismuth subsalicylate: Pepto-Bismol, Kaopectate, bismuth
  simethicone: Mylicon, Gas-X, simeth
  dicyclomine: Bentyl
  hyoscyamine: Levsin
  belladonna:
  misoprostol: Cytotec
  mesalamine: Asacol, Pentasa, Lialda, Delzicol, Rowasa, mesalazine
  sulfasalazine: Azulfidine
  balsalazide: Colazal
  pancrelipase: Creon, Zenpep, Pancreaze, Viokace, Viokase, pancreatin, lipase protease amylase
  ursodiol: Actigall, ursodeoxycholic acid
  octreotide: Sandostatin
  lactobacillus: Culturelle, Lactinex, Floranex, acidophilus
  saccharomyces: Florastor
  lactase: Lactaid
  sincalide: Kinevac
  mebeverine:
  alosetron: Lotronex
  eluxadoline: Viberzi
  orlistat: Xenical
  teduglutide: Gattex
  lanreotide: Somatuline
  somatostatin:
  secretin:
  olsalazine:
  tegaserod: Zelnorm
  obeticholic acid: Ocaliva
  peppermint oil:
  alginate: Gaviscon

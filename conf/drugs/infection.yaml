# Drugs against infection. Model-compiled; no clinician has reviewed it.
# Class, then ingredient, then its other names. Brands have capitals. See docs/drugs.md.
format_version: 1

penicillin antibiotic:
  penicillin g: Bicillin, Pfizerpen, benzylpenicillin, pen g
  penicillin v: phenoxymethylpenicillin, pen vk, penicillin vk
  penicillin: pcn
  amoxicillin: Amoxil, amox
  ampicillin: Principen
  cloxacillin:
  dicloxacillin:
  flucloxacillin: fluclox
  nafcillin: Nallpen
  oxacillin: Bactocill
  piperacillin: Pipracil
  pivmecillinam:
  temocillin:
  ticarcillin:
cephalosporin:
  cefaclor: Ceclor
  cefadroxil: Duricef
  cefazolin: Ancef, Kefzol
  cefdinir: Omnicef
  cefepime: Maxipime
  cefiderocol: Fetroja
  cefixime: Suprax
  cefoperazone:
  cefotaxime: Claforan
  cefotetan: Cefotan
  cefoxitin: Mefoxin
  cefpodoxime: Vantin
  cefprozil: Cefzil
  ceftaroline: Teflaro
  ceftazidime: Fortaz, Tazicef, ceftaz
  ceftobiprole:
  ceftolozane:
  ceftriaxone: Rocephin
  cefuroxime: Ceftin, Zinacef
  cephalexin: Keflex
carbapenem:
  meropenem: Merrem, Meronem, mero
  imipenem:
  ertapenem: Invanz, erta
  doripenem: Doribax
aminoglycoside:
  amikacin: Amikin
  gentamicin: Garamycin, gent
  tobramycin: Tobi, Nebcin, Tobrex, tobra
  neomycin:
  plazomicin: Zemdri
  streptomycin:
fluoroquinolone:
  ciprofloxacin: Cipro, Ciloxan
  levofloxacin: Levaquin, Tavanic
  moxifloxacin: Avelox, Vigamox
  ofloxacin: Floxin, Ocuflox
  delafloxacin: Baxdela
  gatifloxacin: Tequin
  norfloxacin:
macrolide:
  azithromycin: Zithromax, Z-Pak, azithro
  clarithromycin: Biaxin, Klacid
  erythromycin: Ery-Tab, Erythrocin
  fidaxomicin: Dificid
tetracycline antibiotic:
  doxycycline: Vibramycin, doxy
  minocycline: Minocin
  tetracycline:
  tigecycline: Tygacil
  eravacycline: Xerava
  omadacycline: Nuzyra
  demeclocycline:
glycopeptide:
  vancomycin: Vancocin, Firvanq, vanco, vanc
  teicoplanin: Targocid
  telavancin: Vibativ
  dalbavancin: Dalvance
  oritavancin: Orbactiv
antibiotic:
  aztreonam: Azactam, Cayston
  clindamycin: Cleocin, Dalacin, clinda
  metronidazole: Flagyl, MetroGel
  tinidazole: Tindamax
  linezolid: Zyvox
  tedizolid: Sivextro
  daptomycin: Cubicin, dapto
  colistin: Coly-Mycin, colistimethate
  polymyxin b: polymyxin
  sulfamethoxazole: smx, smz, sulfameth
  trimethoprim: tmp, trimeth
  sulfadiazine:
  nitrofurantoin: Macrobid, Macrodantin
  fosfomycin: Monurol
  chloramphenicol:
  fusidic acid: Fucidin
  quinupristin:
  dalfopristin:
  rifampin: Rifadin, rifampicin
  rifabutin: Mycobutin
  rifaximin: Xifaxan
  isoniazid:
  ethambutol: Myambutol
  pyrazinamide:
  bedaquiline: Sirturo
  dapsone:
  lefamulin: Xenleta
  rifapentine: Priftin
  clofazimine:
  cycloserine:
  ethionamide:
  paromomycin:
  lincomycin:
  spiramycin:
antibiotic partner:
  tazobactam: tazo
  clavulanate: clavulanic acid, clav, potassium clavulanate
  sulbactam:
  avibactam:
  relebactam:
  vaborbactam:
  cilastatin:
antifungal:
  fluconazole: Diflucan
  voriconazole: Vfend
  posaconazole: Noxafil
  itraconazole: Sporanox
  isavuconazole: Cresemba, isavuconazonium
  ketoconazole: Nizoral
  amphotericin b: AmBisome, Abelcet, Fungizone, amphotericin, ampho b
  caspofungin: Cancidas
  micafungin: Mycamine
  anidulafungin: Eraxis
  flucytosine: Ancobon
  terbinafine: Lamisil
  nystatin: Mycostatin, Nystop
  clotrimazole: Lotrimin, Mycelex, Canesten
  miconazole: Monistat, Micatin
  rezafungin: Rezzayo
  griseofulvin:
antiviral:
  acyclovir: Zovirax
  valacyclovir: Valtrex
  famciclovir: Famvir
  ganciclovir: Cytovene
  valganciclovir: Valcyte
  foscarnet: Foscavir
  cidofovir: Vistide
  letermovir: Prevymis
  oseltamivir: Tamiflu
  peramivir: Rapivab
  zanamivir: Relenza
  baloxavir: Xofluza
  remdesivir: Veklury
  nirmatrelvir:
  molnupiravir: Lagevrio
  ribavirin:
  entecavir: Baraclude
  sofosbuvir: Sovaldi
  ledipasvir:
  velpatasvir:
  maribavir: Livtencity
  rimantadine: Flumadine
  tecovirimat:
  glecaprevir:
  pibrentasvir:
  adefovir: Hepsera
  palivizumab: Synagis
  nirsevimab: Beyfortus
  trifluridine: Viroptic
antiretroviral:
  abacavir: Ziagen
  atazanavir: Reyataz
  bictegravir:
  cobicistat: Tybost
  darunavir: Prezista
  didanosine: Videx
  dolutegravir: Tivicay
  efavirenz: Sustiva
  elvitegravir:
  emtricitabine: Emtriva
  etravirine: Intelence
  lamivudine: Epivir
  lopinavir:
  maraviroc: Selzentry
  nevirapine: Viramune
  raltegravir: Isentress
  rilpivirine: Edurant
  ritonavir: Norvir
  stavudine: Zerit
  tenofovir: Viread, Vemlidy
  zidovudine: Retrovir, azt
  doravirine: Pifeltro
  cabotegravir:
  fosamprenavir: Lexiva
  indinavir: Crixivan
  nelfinavir: Viracept
  saquinavir:
  enfuvirtide: Fuzeon
antiparasitic:
  albendazole: Albenza
  artemether:
  artesunate:
  atovaquone: Mepron
  chloroquine:
  ivermectin: Stromectol
  lumefantrine:
  mebendazole:
  nitazoxanide: Alinia
  pentamidine: Pentam, NebuPent
  praziquantel:
  primaquine:
  proguanil:
  pyrimethamine: Daraprim
  quinine:
  mefloquine: Lariam
  pyrantel:
vaccine:
  influenza vaccine: Fluzone, Fluarix, Flulaval, Afluria, influenza virus vaccine, flu vaccine, influenza vac, flu vacc,
    influenza
  pneumococcal vaccine: Pneumovax, Prevnar, pneumococcal
  tetanus vaccine: Boostrix, Adacel, Tenivac, tetanus, tdap, diphtheria, pertussis
  hepatitis a vaccine: Havrix, Vaqta
  hepatitis b vaccine: Engerix, Recombivax, Heplisav
  meningococcal vaccine: Menactra, Menveo, Bexsero, meningococcal
  haemophilus vaccine: ActHIB, haemophilus
  zoster vaccine: Shingrix
  covid vaccine: Comirnaty, Spikevax, covid 19 vaccine
  rabies vaccine: RabAvert, Imovax
  measles mumps rubella vaccine: mmr, measles, mumps, rubella
  varicella vaccine: Varivax
  papillomavirus vaccine: Gardasil, hpv vaccine

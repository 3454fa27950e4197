# Drugs for pain, anaesthesia, the brain and the mind. Model-compiled; no clinician has reviewed it.
# Class, then ingredient, then its other names. Brands have capitals. See docs/drugs.md.
format_version: 1

opioid:
  morphine: MS Contin, Roxanol, Duramorph, Kadian, Oramorph, MSIR, mso4
  fentanyl: Sublimaze, Duragesic, Actiq, fent
  hydromorphone: Dilaudid, Exalgo
  oxycodone: OxyContin, Roxicodone, OxyIR, OxyNorm
  hydrocodone: Hysingla, hydrocod
  oxymorphone: Opana
  codeine:
  dihydrocodeine:
  diamorphine:
  methadone: Dolophine, Methadose
  meperidine: Demerol, pethidine
  tramadol: Ultram
  tapentadol: Nucynta
  buprenorphine: Subutex, Butrans, Buprenex, Belbuca
  butorphanol: Stadol
  nalbuphine: Nubain
  alfentanil: Alfenta
  remifentanil: Ultiva
  sufentanil: Sufenta
  piritramide:
  propoxyphene: Darvon
  opium:
  levorphanol:
  pentazocine: Talwin
  oliceridine: Olinvyk
nsaid:
  ibuprofen: Motrin, Advil, Caldolor, Brufen, Nurofen
  ketorolac: Toradol, Acular
  naproxen: Naprosyn, Aleve, Anaprox
  celecoxib: Celebrex
  diclofenac: Voltaren, Voltarol
  etodolac: Lodine
  etoricoxib:
  indomethacin: Indocin, indometacin
  ketoprofen:
  meloxicam: Mobic
  nabumetone: Relafen
  parecoxib:
  piroxicam: Feldene
  rofecoxib: Vioxx
  salsalate:
  sulindac: Clinoril
  diflunisal:
  flurbiprofen: Ocufen
  mefenamic acid: Ponstel
  oxaprozin: Daypro
  dexketoprofen:
analgesic:
  acetaminophen: Tylenol, Ofirmev, Panadol, Perfalgan, Mapap, paracetamol, apap, acetamin
  metamizole: Novalgin, dipyrone
  nefopam:
  phenazopyridine: Pyridium
benzodiazepine:
  midazolam: Versed, Dormicum, midaz
  lorazepam: Ativan
  diazepam: Valium, Diastat
  alprazolam: Xanax
  chlordiazepoxide: Librium
  clobazam: Onfi
  clonazepam: Klonopin, Rivotril
  clorazepate: Tranxene
  oxazepam: Serax
  remimazolam: Byfavo
  temazepam: Restoril
  triazolam: Halcion
  estazolam:
  flurazepam: Dalmane
  nitrazepam:
  bromazepam:
sedative:
  propofol: Diprivan
  dexmedetomidine: Precedex, Dexdor, dexmed
  ketamine: Ketalar
  esketamine: Spravato
  etomidate: Amidate
  methohexital: Brevital
  pentobarbital: Nembutal, pentobarbitol
  thiopental: Pentothal, thiopentone
  butalbital:
  chloral hydrate:
  amobarbital:
  clomethiazole:
  meprobamate:
hypnotic:
  zolpidem: Ambien
  zopiclone: Imovane
  eszopiclone: Lunesta
  zaleplon: Sonata
  ramelteon: Rozerem
  suvorexant: Belsomra
  melatonin: Circadin
  doxylamine: Unisom
  lemborexant: Dayvigo
  sodium oxybate: Xyrem
inhaled anesthetic:
  isoflurane: Forane
  sevoflurane: Ultane
  desflurane: Suprane
  nitrous oxide:
local anesthetic:
  lidocaine: Xylocaine, Lidoderm, Uro-Jet, lignocaine, lido
  bupivacaine: Marcaine, Sensorcaine, Exparel
  levobupivacaine: Chirocaine
  ropivacaine: Naropin
  mepivacaine: Carbocaine
  chloroprocaine: Nesacaine
  prilocaine:
  benzocaine: Hurricaine, Orajel
  tetracaine:
  proparacaine: Alcaine
  articaine:
  procaine: Novocain
  dibucaine:
  cocaine:
neuromuscular blocker:
  cisatracurium: Nimbex, cisat
  atracurium: Tracrium
  rocuronium: Zemuron, Esmeron, roc
  vecuronium: Norcuron, vec
  pancuronium: Pavulon
  mivacurium:
  succinylcholine: Anectine, Quelicin, suxamethonium, sux
antidote:
  naloxone: Narcan
  flumazenil: Romazicon
  sugammadex: Bridion
  neostigmine: Bloxiverz, Prostigmin
  physostigmine:
  acetylcysteine: Acetadote, Mucomyst, Parvolex, nac
  fomepizole: Antizol
  digoxin immune fab: DigiFab, Digibind
  activated charcoal: Actidose, charcoal
  methylene blue: ProvayBlue, methylthioninium
  hydroxocobalamin: Cyanokit
  pralidoxime: Protopam
  dantrolene: Dantrium, Ryanodex
  deferoxamine: Desferal
  deferasirox: Exjade, Jadenu
  sodium thiosulfate:
  antivenom: CroFab, Anavip, antivenin
  edrophonium: Enlon, Tensilon
  nalmefene:
  glucarpidase: Voraxaze
  dimercaprol:
  succimer: Chemet
  penicillamine: Cuprimine
  trientine:
  dexrazoxane: Zinecard
  sodium nitrite:
anticonvulsant:
  levetiracetam: Keppra
  phenytoin: Dilantin, Epanutin
  fosphenytoin: Cerebyx
  valproate: Depakote, Depakene, Depacon, Epilim, valproic acid, divalproex, sodium valproate
  lacosamide: Vimpat
  brivaracetam: Briviact
  carbamazepine: Tegretol, Carbatrol
  oxcarbazepine: Trileptal
  eslicarbazepine: Aptiom
  lamotrigine: Lamictal
  topiramate: Topamax
  zonisamide: Zonegran
  gabapentin: Neurontin
  pregabalin: Lyrica
  phenobarbital: Luminal, phenobarbitone, phenobarb
  primidone: Mysoline
  perampanel: Fycompa
  ethosuximide: Zarontin
  felbamate:
  rufinamide: Banzel
  tiagabine: Gabitril
  vigabatrin: Sabril
  cannabidiol: Epidiolex
  cenobamate: Xcopri
  stiripentol:
antipsychotic:
  haloperidol: Haldol
  quetiapine: Seroquel
  olanzapine: Zyprexa, Zydis
  risperidone: Risperdal
  aripiprazole: Abilify
  ziprasidone: Geodon
  amisulpride:
  asenapine: Saphris
  brexpiprazole: Rexulti
  cariprazine: Vraylar
  chlorpromazine: Thorazine
  clozapine: Clozaril
  fluphenazine: Prolixin
  levomepromazine:
  loxapine:
  lurasidone: Latuda
  paliperidone: Invega
  perphenazine: Trilafon
  pimavanserin: Nuplazid
  thioridazine:
  thiothixene: Navane
  trifluoperazine:
  iloperidone: Fanapt
  lumateperone: Caplyta
  pimozide: Orap
  flupentixol:
  zuclopenthixol: Clopixol
  sulpiride:
ssri:
  citalopram: Celexa
  escitalopram: Lexapro, Cipralex
  fluoxetine: Prozac
  fluvoxamine: Luvox
  paroxetine: Paxil
  sertraline: Zoloft
antidepressant:
  amitriptyline: Elavil
  bupropion: Wellbutrin, Zyban
  clomipramine: Anafranil
  desipramine: Norpramin
  desvenlafaxine: Pristiq
  doxepin: Sinequan
  duloxetine: Cymbalta
  imipramine: Tofranil
  mirtazapine: Remeron
  nefazodone:
  nortriptyline: Pamelor
  phenelzine: Nardil
  tranylcypromine: Parnate
  trazodone: Desyrel
  venlafaxine: Effexor
  vilazodone: Viibryd
  vortioxetine: Trintellix
  milnacipran: Savella
  levomilnacipran: Fetzima
  protriptyline:
  trimipramine:
  amoxapine:
  dosulepin:
  moclobemide:
  agomelatine:
stimulant:
  amphetamine:
  dextroamphetamine: Dexedrine
  lisdexamfetamine: Vyvanse
  methylphenidate: Ritalin, Concerta
  modafinil: Provigil
  armodafinil: Nuvigil
  caffeine: Cafcit
  dexmethylphenidate: Focalin
  phentermine: Adipex
  doxapram: Dopram
antiparkinsonian:
  carbidopa: Lodosyn
  levodopa: l-dopa
  benserazide:
  amantadine: Symmetrel
  benztropine: Cogentin
  bromocriptine: Parlodel
  entacapone: Comtan
  pramipexole: Mirapex
  rasagiline: Azilect
  ropinirole: Requip
  rotigotine: Neupro
  selegiline: Eldepryl
  trihexyphenidyl: Artane
  apomorphine: Apokyn
  procyclidine:
  safinamide: Xadago
  opicapone:
  tolcapone:
  pergolide:
  biperiden:
muscle relaxant:
  baclofen: Lioresal
  carisoprodol: Soma
  chlorzoxazone:
  cyclobenzaprine: Flexeril
  metaxalone: Skelaxin
  methocarbamol: Robaxin
  orphenadrine: Norflex
  tizanidine: Zanaflex
other nervous system drug:
  lithium: Lithobid, Eskalith, lithium carbonate, lithium citrate
  buspirone: Buspar
  atomoxetine: Strattera
  donepezil: Aricept
  galantamine: Razadyne
  rivastigmine: Exelon
  memantine: Namenda
  pyridostigmine: Mestinon
  riluzole: Rilutek
  sumatriptan: Imitrex
  rizatriptan: Maxalt
  zolmitriptan: Zomig
  dihydroergotamine:
  nicotine: NicoDerm, Nicorette, Nicotrol, Habitrol
  varenicline: Chantix
  naltrexone: Vivitrol, ReVia
  acamprosate: Campral
  disulfiram: Antabuse
  ethanol: ethyl alcohol
  botulinum toxin: Botox, onabotulinumtoxina
  glycopyrrolate: Robinul, glycopyrronium
  tetrabenazine: Xenazine
  deutetrabenazine: Austedo
  valbenazine: Ingrezza
  dalfampridine: Ampyra
  edaravone: Radicava
  eletriptan: Relpax
  naratriptan:
  ergotamine:
  rimegepant: Nurtec
  ubrogepant: Ubrelvy
  lofexidine: Lucemyra
  betahistine: Serc
  tacrine:

# Products of several ingredients that have a name of their own, or a customary order. Any other combination is named
# by its ingredients in alphabetical order. Model-compiled; no clinician has reviewed it.
format_version: 1

combination:
  piperacillin-tazobactam: Zosyn, Tazocin, pip-tazo, pip/tazo, pip-taz, pip/taz, piptaz, piptazo
  ampicillin-sulbactam: Unasyn, amp-sulbactam, amp/sulbactam, amp/sul, amp-sul
  amoxicillin-clavulanate: Augmentin, co-amoxiclav, amoxiclav
  ticarcillin-clavulanate: Timentin
  ceftazidime-avibactam: Avycaz, Zavicefta
  ceftolozane-tazobactam: Zerbaxa
  imipenem-cilastatin: Primaxin
  imipenem-cilastatin-relebactam: Recarbrio
  meropenem-vaborbactam: Vabomere
  sulfamethoxazole-trimethoprim: Bactrim, Septra, Septrin, co-trimoxazole, cotrimoxazole
  quinupristin-dalfopristin: Synercid
  atovaquone-proguanil: Malarone
  artemether-lumefantrine: Coartem
  nirmatrelvir-ritonavir: Paxlovid
  lopinavir-ritonavir: Kaletra
  emtricitabine-tenofovir: Truvada, Descovy
  bictegravir-emtricitabine-tenofovir: Biktarvy
  efavirenz-emtricitabine-tenofovir: Atripla
  emtricitabine-rilpivirine-tenofovir: Complera, Odefsey
  cobicistat-elvitegravir-emtricitabine-tenofovir: Genvoya, Stribild
  abacavir-dolutegravir-lamivudine: Triumeq
  abacavir-lamivudine: Epzicom
  dolutegravir-lamivudine: Dovato
  darunavir-cobicistat: Prezcobix
  lamivudine-zidovudine: Combivir
  ledipasvir-sofosbuvir: Harvoni
  sofosbuvir-velpatasvir: Epclusa
  oxycodone-acetaminophen: Percocet, Endocet, Roxicet, Tylox
  hydrocodone-acetaminophen: Norco, Vicodin, Lortab, Lorcet, Hycet
  acetaminophen-codeine: "Tylenol #3, Tylenol No. 3, co-codamol"
  tramadol-acetaminophen: Ultracet
  propoxyphene-acetaminophen: Darvocet
  acetaminophen-butalbital-caffeine: Fioricet, Esgic
  aspirin-butalbital-caffeine: Fiorinal
  acetaminophen-aspirin-caffeine: Excedrin
  buprenorphine-naloxone: Suboxone, Zubsolv
  amphetamine-dextroamphetamine: Adderall
  carbidopa-levodopa: Sinemet, Rytary, co-careldopa
  carbidopa-entacapone-levodopa: Stalevo
  benserazide-levodopa: Madopar, co-beneldopa
  lidocaine-prilocaine: EMLA
  lidocaine-epinephrine:
  bupivacaine-epinephrine:
  albuterol-ipratropium: DuoNeb, Duo-Neb, DuoNebs, Combivent
  budesonide-formoterol: Symbicort
  fluticasone-salmeterol: Advair, Seretide, Wixela
  fluticasone-vilanterol: Breo, Relvar
  fluticasone-umeclidinium-vilanterol: Trelegy
  budesonide-formoterol-glycopyrrolate: Breztri
  umeclidinium-vilanterol: Anoro
  tiotropium-olodaterol: Stiolto
  mometasone-formoterol: Dulera
  beclomethasone-formoterol: Fostair
  guaifenesin-dextromethorphan: Robitussin DM, Mucinex DM, guaifenesin dm
  guaifenesin-codeine: Robitussin AC, Cheratussin, guaifenesin ac
  chlorpheniramine-hydrocodone: Tussionex
  cetirizine-pseudoephedrine: Zyrtec-D
  fexofenadine-pseudoephedrine: Allegra-D
  acetaminophen-diphenhydramine: Tylenol PM
  diphenhydramine-ibuprofen: Advil PM
  loratadine-pseudoephedrine: Claritin-D
  sacubitril-valsartan: Entresto
  hydrochlorothiazide-lisinopril: Zestoretic, Prinzide
  hydrochlorothiazide-losartan: Hyzaar
  hydrochlorothiazide-irbesartan: Avalide
  hydrochlorothiazide-triamterene: Dyazide, Maxzide
  hydrochlorothiazide-spironolactone: Aldactazide
  bisoprolol-hydrochlorothiazide: Ziac
  atenolol-chlorthalidone: Tenoretic
  amiloride-furosemide: co-amilofruse
  amlodipine-benazepril: Lotrel
  amlodipine-valsartan: Exforge
  amlodipine-olmesartan: Azor
  amlodipine-atorvastatin: Caduet
  hydralazine-isosorbide dinitrate: BiDil
  ezetimibe-simvastatin: Vytorin
  aspirin-dipyridamole: Aggrenox
  metformin-sitagliptin: Janumet
  empagliflozin-metformin: Synjardy
  glyburide-metformin: Glucovance
  insulin-insulin nph: Humulin 70/30, Novolin 70/30, insulin 70/30, nph-regular, insulin nph-regular
  atropine-hyoscyamine-phenobarbital-scopolamine: Donnatal
  docusate-senna: Senokot-S, Senna-S, Peri-Colace, Senna Plus
  diphenoxylate-atropine: Lomotil
  aluminum hydroxide-magnesium hydroxide: Maalox, aluminum-magnesium hydroxide, aluminum and magnesium hydroxide,
    magnesium-aluminum hydroxide
  aluminum hydroxide-magnesium hydroxide-simethicone: Mylanta, Maalox Plus, Mag-Al Plus, alum-mag-simeth,
    magnesium-aluminum hydroxide-simethicone
  potassium phosphate-sodium phosphate: Neutra-Phos, Phos-NaK, K-Phos Neutral, neutraphos, potassium and sodium phosphate,
    sodium and potassium phosphate, potassium-sodium phosphate, sodium-potassium phosphate
  citric acid-sodium citrate: Bicitra
  dextrose 5%-sodium chloride 0.9%: d5ns, d5nss
  dextrose 5%-sodium chloride 0.45%: d5 half ns
  dextrose 5%-lactated ringers: d5lr, d5rl
  dorzolamide-timolol: Cosopt
  brimonidine-timolol: Combigan
  dexamethasone-tobramycin: TobraDex
  ciprofloxacin-dexamethasone: Ciprodex
  bacitracin-polymyxin b: Polysporin
  bacitracin-neomycin-polymyxin b: Neosporin, triple antibiotic
  hydrocortisone-neomycin-polymyxin b: Cortisporin
  polymyxin b-trimethoprim: Polytrim
  betamethasone-clotrimazole: Lotrisone
  benzocaine-menthol: Cepacol Sore Throat
  camphor-menthol: Sarna
  menthol-zinc oxide: Calmoseptine
  papain-urea: Accuzyme
  menthol-methyl salicylate: Bengay, Icy Hot
  elexacaftor-ivacaftor-tezacaftor: Trikafta
  glecaprevir-pibrentasvir: Mavyret
  dextromethorphan-quinidine: Nuedexta
  donepezil-memantine: Namzaric
  fluoxetine-olanzapine: Symbyax
  dolutegravir-rilpivirine: Juluca
  cabotegravir-rilpivirine: Cabenuva
  dapagliflozin-metformin: Xigduo
  linagliptin-metformin: Jentadueto
  diclofenac-misoprostol: Arthrotec
  hydrocodone-ibuprofen: Vicoprofen
  homatropine-hydrocodone: Hycodan
  aspirin-oxycodone: Percodan
  acetaminophen-dihydrocodeine: co-dydramol
  dutasteride-tamsulosin: Jalyn
  dexamethasone-neomycin-polymyxin b: Maxitrol
  sodium benzoate-sodium phenylacetate: Ammonul
  doxylamine-pyridoxine: Diclegis
  naphazoline-pheniramine: Naphcon-A

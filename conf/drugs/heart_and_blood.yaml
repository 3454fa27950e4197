# Drugs for the heart, vessels and blood. Model-compiled; no clinician has reviewed it.
# Class, then ingredient, then its other names. Brands have capitals. See docs/drugs.md.
format_version: 1

vasopressor:
  norepinephrine: Levophed, noradrenaline, norepi, norad, noradr, levo gtt, levo drip, levo infusion, levarterenol
  epinephrine: Adrenalin, EpiPen, adrenaline, epi
  dopamine: Intropin, dopa gtt, dopa drip
  phenylephrine: Neo-Synephrine, Neosynephrine, Vazculep, Biorphen, neo gtt, neo drip, neo infusion
  vasopressin: Vasostrict, Pitressin, argipressin, vaso
  angiotensin ii: Giapreza, angiotensin
  metaraminol: Aramine
  terlipressin: Terlivaz, Glypressin
  ephedrine: Akovaz, Emerphed
  methoxamine:
inotrope:
  dobutamine: Dobutrex, dobut
  milrinone: Primacor
  inamrinone: amrinone
  enoximone:
  levosimendan: Simdax
  isoproterenol: Isuprel, isoprenaline
  dopexamine:
oral pressor:
  midodrine: ProAmatine
  droxidopa: Northera
beta blocker:
  metoprolol: Lopressor, Toprol, Betaloc
  atenolol: Tenormin
  bisoprolol: Zebeta, Concor, Cardicor
  carvedilol: Coreg
  esmolol: Brevibloc
  labetalol: Trandate, Normodyne, labetolol
  nadolol: Corgard
  nebivolol: Bystolic
  propranolol: Inderal, propanolol
  acebutolol: Sectral
  pindolol:
  landiolol:
  betaxolol: Betoptic, Kerlone
  carteolol:
calcium channel blocker:
  amlodipine: Norvasc, Istin
  clevidipine: Cleviprex
  diltiazem: Cardizem, Tiazac, Cartia, Dilacor, Taztia, dilt
  felodipine: Plendil
  isradipine: DynaCirc
  lercanidipine:
  nicardipine: Cardene
  nifedipine: Procardia, Adalat, Nifedical
  nimodipine: Nimotop, Nymalize
  nisoldipine: Sular
  verapamil: Calan, Isoptin, Verelan
  lacidipine:
ace inhibitor:
  benazepril: Lotensin
  captopril: Capoten
  enalapril: Vasotec
  enalaprilat:
  fosinopril: Monopril
  lisinopril: Prinivil, Zestril
  moexipril: Univasc
  perindopril: Aceon, Coversyl
  quinapril: Accupril
  ramipril: Altace, Tritace
  trandolapril: Mavik
angiotensin receptor blocker:
  azilsartan: Edarbi
  candesartan: Atacand
  irbesartan: Avapro
  losartan: Cozaar
  olmesartan: Benicar
  telmisartan: Micardis
  valsartan: Diovan
vasodilator:
  nitroglycerin: Nitrostat, Nitro-Bid, Nitro-Dur, Tridil, Nitrolingual, NitroQuick, glyceryl trinitrate, ntg, gtn,
    nitro, nitropaste
  nitroprusside: Nipride, Nitropress, sodium nitroprusside
  isosorbide mononitrate: Imdur, Ismo, Monoket, ismn
  isosorbide dinitrate: Isordil, isdn
  isosorbide:
  hydralazine: Apresoline
  minoxidil: Loniten
  nesiritide: Natrecor
  fenoldopam: Corlopam
  nicorandil:
  papaverine:
pulmonary vasodilator:
  epoprostenol: Flolan, Veletri, prostacyclin
  treprostinil: Remodulin, Tyvaso, Orenitram
  iloprost: Ventavis
  nitric oxide: INOmax
  sildenafil: Revatio, Viagra
  tadalafil: Adcirca, Cialis
  bosentan: Tracleer
  ambrisentan: Letairis
  macitentan: Opsumit
  riociguat: Adempas
  selexipag: Uptravi
antihypertensive:
  clonidine: Catapres
  methyldopa: Aldomet
  guanfacine: Tenex, Intuniv
  doxazosin: Cardura
  prazosin: Minipress
  terazosin: Hytrin
  phentolamine: Regitine
  phenoxybenzamine: Dibenzyline
  aliskiren: Tekturna
  moxonidine:
  urapidil:
  reserpine:
antiarrhythmic:
  amiodarone: Cordarone, Pacerone, Nexterone, amio
  adenosine: Adenocard, Adenoscan
  digoxin: Lanoxin, Digitek
  disopyramide: Norpace
  dofetilide: Tikosyn
  dronedarone: Multaq
  flecainide: Tambocor
  ibutilide: Corvert
  mexiletine: Mexitil
  procainamide: Pronestyl
  propafenone: Rythmol
  quinidine:
  sotalol: Betapace
other heart drug:
  atropine:
  alprostadil: Prostin VR
  cilostazol: Pletal
  ivabradine: Corlanor
  pentoxifylline: Trental
  ranolazine: Ranexa
  regadenoson: Lexiscan
  sacubitril:
  tafamidis: Vyndamax, Vyndaqel
  vericiguat: Verquvo
  mavacamten: Camzyos
  vernakalant:
  trimetazidine:
  metyrosine:
  digitoxin:
loop diuretic:
  furosemide: Lasix, frusemide
  bumetanide: Bumex, Burinex
  torsemide: Demadex, torasemide
  ethacrynic acid: Edecrin, ethacrynate
thiazide diuretic:
  hydrochlorothiazide: Microzide, HydroDiuril, hctz, hct
  chlorothiazide: Diuril
  chlorthalidone: chlortalidone
  bendroflumethiazide:
  indapamide: Lozol
  metolazone: Zaroxolyn
potassium sparing diuretic:
  spironolactone: Aldactone
  eplerenone: Inspra
  finerenone: Kerendia
  amiloride: Midamor
  triamterene: Dyrenium
diuretic:
  acetazolamide: Diamox
  methazolamide: Neptazane
  mannitol: Osmitrol
  tolvaptan: Samsca
  conivaptan: Vaprisol
statin:
  atorvastatin: Lipitor
  fluvastatin: Lescol
  lovastatin: Mevacor
  pitavastatin: Livalo
  pravastatin: Pravachol
  rosuvastatin: Crestor
  simvastatin: Zocor
lipid lowering:
  ezetimibe: Zetia
  fenofibrate: Tricor, Trilipix, fenofibric acid
  gemfibrozil: Lopid
  cholestyramine: Questran, Prevalite, colestyramine
  colesevelam: Welchol
  colestipol: Colestid
  niacin: Niaspan, nicotinic acid
  fish oil: Lovaza, omega 3, omega 3 fatty acids, omega 3 acid ethyl esters
  icosapent: Vascepa
  evolocumab: Repatha
  alirocumab: Praluent
  bempedoic acid: Nexletol
  inclisiran: Leqvio
  bezafibrate:
low molecular weight heparin:
  enoxaparin: Lovenox, Clexane
  dalteparin: Fragmin
  tinzaparin: Innohep
  nadroparin: Fraxiparine
direct oral anticoagulant:
  apixaban: Eliquis
  rivaroxaban: Xarelto
  edoxaban: Savaysa, Lixiana
  dabigatran: Pradaxa
anticoagulant:
  heparin: ufh, sqh, hep gtt, hep drip
  warfarin: Coumadin, Jantoven
  acenocoumarol:
  phenprocoumon: Marcumar
  fondaparinux: Arixtra
  argatroban:
  bivalirudin: Angiomax, bival
  lepirudin: Refludan
  danaparoid:
  antithrombin: Thrombate
  drotrecogin: Xigris
  desirudin:
  defibrotide: Defitelio
antiplatelet:
  aspirin: Ecotrin, Bufferin, Bayer, acetylsalicylic acid, asa
  clopidogrel: Plavix
  prasugrel: Effient
  ticagrelor: Brilinta, Brilique
  ticlopidine: Ticlid
  cangrelor: Kengreal
  dipyridamole: Persantine
  abciximab: ReoPro
  eptifibatide: Integrilin
  tirofiban: Aggrastat
  vorapaxar:
  anagrelide: Agrylin
thrombolytic:
  alteplase: Activase, Cathflo, Actilyse, tpa, rtpa, t-pa
  tenecteplase: TNKase, Metalyse, tnk
  reteplase: Retavase
  streptokinase:
  urokinase:
hemostatic:
  tranexamic acid: Cyklokapron, Lysteda, txa
  aminocaproic acid: Amicar
  aprotinin: Trasylol
  phytonadione: Mephyton, AquaMephyton, Konakion, vitamin k, vitamin k1, phytomenadione
  protamine:
  prothrombin complex concentrate: Kcentra, Beriplex, Octaplex, Feiba, prothrombin complex, pcc
  factor viia: NovoSeven, factor vii
  factor viii: Advate, antihemophilic factor
  factor ix: BeneFix
  fibrinogen concentrate: RiaSTAP, Fibryga
  thrombin: Recothrom
  idarucizumab: Praxbind
  andexanet: Andexxa
  emicizumab: Hemlibra
  von willebrand factor: Humate-P, Wilate
blood product:
  packed red blood cells: prbc, prbcs, rbc, rbcs, packed rbc, packed rbcs, packed cells, red blood cells, red cells,
    packed red cells
  fresh frozen plasma: ffp, plasma, frozen plasma
  platelets: platelet, plts
  cryoprecipitate: cryo
  whole blood:
  salvaged blood: cell saver, autologous blood
growth factor:
  epoetin: Epogen, Procrit, Retacrit, Eprex, erythropoietin, epo
  darbepoetin: Aranesp
  filgrastim: Neupogen, Granix, Zarxio, g-csf, gcsf
  pegfilgrastim: Neulasta
  sargramostim: Leukine
  eltrombopag: Promacta
  romiplostim: Nplate
  avatrombopag: Doptelet
  luspatercept: Reblozyl
  plerixafor: Mozobil

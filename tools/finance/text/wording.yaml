# How reports word their titles, headers and covers. Each entry is a regular expression, or a list
# of them, and case is ignored. Text is NFKC-normalised first, with no spaces beside Japanese.
# The labels of a statement's lines are in labels.yaml.

titles:
  cash_flow:
    - キ[ャヤ][ッツ]シ[ュユ].?フ[ロ口].?計算書
    - statements? of (?:\w+ |changes in )?cash[ -]?flows?
    - cash[ -]?flows? statements?
    - ^(?:condensed )?(?:consolidated|group) cash ?flows?$
  balance:
    - 貸借対照表|財政状態計算書
    - balance ?sheets?
    - statements? of (?:consolidated )?(?:financial )?(?:position|condition|assets and liabilities)
    - ^(?:condensed )?consolidated financial position
  income:
    - 損益(?:及び\w{0,12})?計算書|包括利益計算書
    - statements? of (?:consolidated |combined )?(?:total |net )?(?:comprehensive )?\(?(?:income|operations|earnings|profit|loss|revenues? and expenses|financial performance)
    - (?:income|earnings|profit (?:and|or|&) loss|\(loss\)) (?:statements?|accounts?)
    - consolidated results of operations
  other:
    - 変動計算書|原価明細書|セグメント情報
    - statements? of (?:\S+ ){0,4}equity
# The words that the quick search for statement pages looks for.
title_words:
  japanese: (?:貸借対照表|計算書)(?!関係|関連|に|の|上|計上|等|[をはが、と])
  english: statement|balance ?(?:sheet|$)|(?:loss|income|earnings)\)? account|(?:consolidated|group)\s*(?:cash|financial|results|$)
# Words in the labels of each statement's `signs`, in lower case. Pages with too few are passed over.
sign_words:
  income: [sales revenue turnover interest 売上 収益, cost gross expense fee 原価 費用 売上総, operati 営業 経常, before 前, tax 法人]
  balance: [current cash 流動 現金, assets 資産, liabilit creditors 負債, equity deficit funds 資本 純資産]
  cash_flow: [operati 営業, investing 投資, nancing 財務]
# The heading of the part of a Form 10-K that has the statements, and its page in the contents.
item_8: ^ *item\s*8\W*(?:consolidated\s+)?financial\s+statements\s+and\s+supplement\w+\s+data[. …\t]*(\d{0,3})\s*$
after_item_8: (?m)^ *(?:item\s*(?:9|1\d)|signatures\s*$|ex(?:hibit |-)\d\S*\s*$)
# A ZIP code, which the cover gives after the address. 20549 is the regulator's own.
us_address: (?<![\d$,.-])(?!20549)\d{5}(?:-\d{4})?(?![\d,.-])
has_own_dollar: canada|ontario|qu[eé]bec|alberta|british columbia|australia|new zealand|hong kong|singapore|taiwan
# Words of the pages that stand just before the statements, or just after them.
beside_statements: we have audited|basis of (?:preparation|presentation)|served as the \S+ auditor|経理の状況|継続企業の前提
cash_flow_words: financing\s+activities
# A line that mentions a statement but is not its title.
not_a_title:
  - 。|、.*、|関係\)|に関する|注記(?!番号)|計上額|については?|における|[はをがに]$
  - \b(?:notes? to|see|accompanying|in the|on the|to the|of the consolidated|in our|on our|our|is|are|was|were|off|per|within|data|information|items?(?! \d)|location|classification|impact|effects?|details?|components|reconciliation|analysis|review)\b
  - (?-i:^[a-z]+ [a-z]+ [a-z]+ [a-z]+ [a-z]+ |[a-z]{3}\.$)
not_primary: 参考|概要|summar|selected|pro ?forma|consolidating|adjusted|non-gaap|underlying|supplement|five.year|highlights|segment|by quarter
unfinished_title:
  - (?:consolidated|condensed|interim|group|statements?|of|and|or|other|of financial)$
  - (?:^\W*|(?:the|parent|(?:group|consolidated) (?:and|&)) )company$ # Not the end of an issuer's name.
# Quarterly reports of 2008-2011 head a column 前連結会計年度末に係る要約連結貸借対照表.
header_with_a_title: 年度末に係る
table_furniture: ^[\W\d]*$|^\W*(?:区分|科目|notes?|unaudited)\W*$|^(?:as (?:of|at)|for the)\b|^\W*(?:自|至|\d{4}年\d+月\d+日)
footer: \breport\b|\b10-[kq]\b|\bpage\b|accompanying|\bnotes to\b
# What a browser prints above or below a page: the time, or an address and "3/14".
print_header: ^\d{1,4}[/.-]\d\d?[/.-]\d{2,4},? \d\d?:\d\d\b|(?:(?:https?|file)://\S.*|about:blank) (?:\d+ ?/ ?\d+|page \d+ of \d+)\s*$
continued: continued|cont['’]?d|続き|つづき
refers_to_notes: accompanying (?:\w+ )?notes|(?:see|refer to) (?:the )?notes to|integral part|in conjunction with|form part of
scope:
  parent_only: non-?consolidated|unconsolidated|parent(?:\scompany)? only|非連結|個別|単体
  consolidated: consolidated|\bgroup\b|連結
  parent: \b(?:parent|company|bank|stand-?alone|separate)\b
# Words that mark a page's statements as the parent company's own, even if their titles do not.
parent_page: \(parent(?:\s+company)?\)|parent(?:\s+company)?[\s-]+only|financial\s+information\s+of\s+(?:the\s+)?(?:registrant|parent)|parent\s+(?:entity|company)\s+(?:financial\s+)?(?:information|disclosures)
# A line that only a parent company's own statements have.
parents_line: (?:investments?in|equityin(?:undistributed|net|earnings|income|loss|of)+)(?:bank|consolidated|whollyowned)?subsidiar
has_a_group: (?<!非)連結
# Titles and headers of figures that are not the ones reported.
not_as_reported: pro ?forma|consolidating|adjusted|non-gaap|underlying|segment|参考
restatement: previously (?:reported|stated|issued)|originally (?:reported|filed)|restatement (?:adjustment|impact)|訂正前
notes_page: ^\W*notes? to (?:the )?(?:\w+ ){0,4}(?:statements|accounts)\W*(?:cont\w*\W*)?$
scaled: \bin (?:\S+ )?(?:thousands|millions)|[$€£] ?['’]000|百万円|千円
# Above a table with no title, these show that it is not a primary statement.
in_the_notes: segment|セグメント|^notes? (?:\d|to )

grand_total: (?:資産|負債\W?(?:及び)?(?:純資産|資本))(?:の部)?合計
is_total: ^total|合計$
bare_total: (?:合?計|小計|純額|(?:sub)?total|net|net(?:book|carrying)(?:value|amount))?
deduction: less|liforeserve|allowances?for|accumulated(?:depreciation|amorti|depletion)|控除|減価償却累計額
bare_term: (?:non)?current|longterm
unsigned_loss: "[^(利]*損失(?:金額)?"
loss: \bloss\b|損失
gain: income(?! tax)|profit|earnings|gain|利益
# Interest expense netted against income. The word in brackets is the one printed as negative.
netted: income|\bnet\b
only_an_expense: ^(?!.*income).*(?:expense|cost|charge)
net_interest:
  as_expense: \(income\)
  as_income: \((?:expense|cost)s?\)
tax_benefit: (?:income)?tax(?:es|ation)?(?:benefit|credit|recovery)|benefit\w+
before_tax: before\w*tax|税\w*前
# Labels that call a row a sum, and those of results, whose terms have many signs.
total: ^$|total|^net|^cash(?:provided|used|generated|flows?from)|^gross|計$|キャッシュフロ$
result:
  - net(?:income|earnings|loss)?$|(?:利益|損失|損益)(?:金額)?$|^ebit|^(?:non)?current(?:assets|liabilities)$|^(?:assets|liabilities|equity)$
  - ^(?:consolidated|group|operating)?(?:net|income|loss|earnings|profit|results?|margin)+(?:before|after|from|for|attributable|$)
# Labels for plain cash, then lines which show that two statements may define cash differently.
plain_cash: cash(?:andcashequivalents)?(?:(?:at|asof)?(?:the)?endof\w+)?|現金及び現金同等物(?:の?\w*末残高)?
other_cash: overdraft|heldfor(?:sale|distribution)|discontinued|restricted(?:cash|funds|deposits)|borrowings$|duefrombanks|売却目的|非継続|借越
discontinued_flows: (?:net)?(?:cash\w*)?discontinued(?:operations?|activities)
other_profit: discontinued|非継続

# Rows of an income statement that are not money.
measures:
  per_share: \bper[ -](?:[\w-]+ ){0,6}(?:share|unit|ads|security)|\beps\b|株当た?り|口当た?り
  shares: \b(?:weighted|average|number of)\b(?:(?!\bper\b).)*\b(?:shares?|units|stock)\b|\bshares\b.{0,30}\b(?:used|outstanding)|\(in shares\)|^weighted.average|^anti-?dilutive|^dilutive|(?:basic|diluted) shares|株式数
  ratio: \b(?:tax|fx|exchange) rate$|\bratio\b|percent(?:age)? of|% of|率$
measures_elsewhere:
  per_share: ^(?:net asset value|net assets|book value|nav)\b[^,$]* per |^1株当た?り
  shares: ^(?:number of )?(?:\w+ )?(?:shares|units)(?:\sof common stock)? (?:issued|outstanding|authorized|in issue)[^\d$]*$
# Labels that take their measure from the heading above.
under_a_measure: basic|dilut|dividend|distribution|continu|class|^\W*(?:net|total|income|loss|earnings|for profit|for loss|outstanding|common|ordinary|from|attributable)|holders|^$|基本|希薄|継続|利益
kind_of_share: basic|dilut|class|common|ordinary|基本|希薄
basic_or_diluted: basic|diluted|基本的|希薄化後
in_cents: \b(?:cents?|pence)\b|\(p\)|\.\d+\)?p\b|[¢₵]
share_unit: shares?\b(?:(?!except).){0,45}\bin (?:thousands|millions)
shares_excepted: except.*(?<!per[ -])(?<!per common )\bshare
earnings_per_share:
  named: per (?:\w+ )?share|株当た?り
  basic: basic|before dilution|基本
  diluted: (?<!un)(?<!non-)(?<!before )dilut|希薄化後|潜在
  continuing: (?<!dis)continuing|before discontinued|(?<!非)継続
  discontinued: (?<!before )(?<!including )discontinued|非継続
  receipt: \bAD[SR]s?\b|depositary|per preferred share
  other: dividend|distribution|adjusted|non-gaap|underlying|headline|pro ?forma|book value|net asset|comprehensive|配当|純資産
  in_summary: 1株当た?り.*(?:利益|損失)
  diluted_in_summary: ^(?:潜在|希薄)

columns:
  note: ^\(?(?:notes?|ref|注記?|番号)(?![a-z])
  change: 増減|比較|前[年期]\w*比|change|varian|\bvar\b|increase|decrease|growth|\bvs\b|\bincr?\b|\bdecr\b|better|\b[AB]\)? ?[-−/] ?\(?[AB]\b
  percent: "%|構成比|百分比|比率|percent"
  forecast: 予想|見通し|forecast|guidance|outlook|budget|pro ?forma
  total: total|reported|statutory|合計
  partial: before|underlying|adjust|exceptional|non-|headline|special|discontinued
  current: 当|current|this year
  prior: 前|prior|previous|last year

# Months covered, where a header has no count of months or weeks. The first that matches counts.
spans:
  0: year.to.date|\bytd\b|cumulative|累計 # Longer than a quarter, by an unknown amount.
  9: three quarters|q1\W+q3
  6: half|\bh[12]\b|\b[12]h\b|two quarters|中間|半期(?<!四半期)
  3: quarter|\bq[1-4]|\b[1-4]q|四半期
  12: \byears?\b|\bfy|fiscal|annual|年度|年間
counts: {three: 3, four: 4, six: 6, nine: 9, twelve: 12, thirteen: 13, fourteen: 14, fifteen: 15,
  sixteen: 16, eighteen: 18, twenty-six: 26, twenty-seven: 27, thirty-nine: 39, forty: 40,
  fifty-two: 52, fifty-three: 53}
eras: {昭和: 1925, 平成: 1988, 令和: 2018}

units:
  1000000000: 十億|\bbillions?\b|[$€£¥] ?bn?\b|\bbn\b
  100000000: 億円
  10000000: \bcrores?\b|(?:₹|\bRs\.?|\bINR|\bin) ?Crs?\b
  1000000: 百万|millions?\b|[$€£¥] ?['’]?(?:m|mn|mm|mil)\b|\b(?-i:[A-Z]{3} ?['’]?(?:m|mn|M)|M(?:EUR|SEK|NOK|DKK|CHF|USD)|Rm|m[€$])(?!\w)|\bmio\b
  100000: \bla(?:kh|c)s?\b
  1000: 千円|千米?ドル|thousands?\b|(?<![\d,.])000(?![\d,])|[$€£¥] ?k\b|\b(?-i:[kKT](?:EUR|SEK|NOK|DKK|CHF|USD|€))|(?:(?-i:[A-Z]{3})|[$€£]) ?1[, '’.]?000\b
  1: 単位\W*円|\(円\)|^円$
amount_in_prose: \d ?(?:million|billion|thousand|百万円|千円|億円)
# A line elsewhere on the page that gives the unit of all its tables.
unit_note: 単位|円未満|^\W*(?:all )?(?:\w+ ){0,4}in (?:\S+ )?(?:thousands|millions)
# The part of a unit line that is about shares, whose unit can differ from the money's.
about_shares:
  - except.*|excluding.*
  - (?<!and )(?<![a-z])(?:number of )?shares?(?:\s\w+){0,3} in (?:thousands|millions)
currencies:
  JPY: 円|\byen\b|\bJPY
  AUD: \bAUD|\bAU?\$|australian dollar
  CAD: \bCAD\b|\bC(?:A|dn)?\$|canadian dollar
  NZD: \bNZD|\bNZ\$|new zealand dollar
  HKD: \bHKD|\bHK\$|hong kong dollar
  SGD: \bSGD|\bS\$|singapore dollar
  TWD: \bTWD|\bNT\$|taiwan dollar
  BRL: \bBRL|\bR\$|\breais\b
  CNY: \bRMB|\bCNY|renminbi
  USD: USD|\bU\.?S\.? ?(?:\$|dollar)|united states dollar|米ドル
  EUR: €|\b[kmt]?EUR(?:os?|m)?\b|ユーロ
  GBP: £|\bGBP|sterling
  CHF: CHF|swiss franc
  SEK: \b[kmt]?SEK
  NOK: \b[kmt]?NOK(?!i)
  DKK: \b[kmt]?DKK
  NPR: \bNPR\b|\bNRs\b|nepal(?:ese|i) rupee
  PKR: \bPKR\b|pak(?:istani?)? rupee
  LKR: \bLKR\b|sri lankan? rupee
  INR: ₹|\bINR\b|\bRs\b|rupee
  KRW: ₩|\bKRW|korean won
  MYR: \bMYR|\bRM ?['’]000|ringgit
  ZAR: \bZAR|\bR ?['’]000|(?-i:\bRm\b)|\brand\b
  PLN: \bPLN
  IDR: \bIDR\b|rupiah
  THB: \bTHB\b|\bbaht\b
  PHP: ₱|philippine peso
  MXN: \bMXN\b|mexican peso
  ILS: ₪|\bNIS\b|shekel
  AED: \bAED\b
  SAR: saudi riyal
  NGN: ₦|\bnaira\b
  TRY: turkish lira
  $: \$|dollar
  ¥: ¥
# Phrases that say which dollar a bare $ means. They are matched against lower-case text.
reporting_currency: (?:presented|expressed|stated|reported|presentation currency\w*(?:\s\w+){0,3} is|amounts are) (?:in |the )?(?:\w+ of )?((?:[\w.]+ ){1,2}dollar)
# Clues to the company's country, for a report that names no currency. The first match is used.
home_dollar:
  USD: form 10-[kq]|form 20-f
  AUD: \ba[bc]n\W+\d\d
  CAD: toronto stock exchange|\btsxv?\b|\bsedar\b|chartered professional accountants

in_weeks: (?:5[23]|fifty.(?:two|three))(?:nd|rd)?.weeks?|weeks ended|(?:saturday|sunday|friday) (?:closest|nearest|in|of)|5[23]週
american: \bform 10-[kq]\b|\bU\.?S\.? ?(?:\$|dollars|GAAP)|\bUSD\b|\bstockholders\b

# In lower case. A report that is prepared under one standard often mentions others.
prepared_under: (?:(?:accordance|conformity|compliance|compl(?:y|ies)) with|prepared (?:under|using|applying))(?=(.{5,130}))
# Failing any standard's name, this is how a US earnings release speaks of its own.
implies_us_gaap: non-gaap
standards:
  J-GAAP: 日本基準|japanese gaap|generally accepted in japan
  US GAAP: 米国基準|米国会計基準|米国において一般に|u\.?s\.? gaap|generally accepted in the united states|u\.?s\.? generally accepted|united states generally accepted|form 10-[kq]
  IFRS: (?<![a-z])ifrs|国際会計基準|international (?:financial reporting|accounting) standard|aasb|australian accounting standard
  Swiss GAAP: swiss gaap
  UK GAAP: frs 10[125]|united kingdom (?:generally accepted )?accounting (?:practice|standard)
  Ind AS: \bind as\b|indian accounting standard
  HKFRS: hkfrs|hong kong financial reporting standard
  SFRS: \bsfrs|singapore financial reporting standard
  MFRS: \bmfrs|malaysian financial reporting standard
  NFRS: \bnfrs|nepal financial reporting standard
  German GAAP: german commercial law applicable to business corporations|german gaap
  ASPE: accounting standards for private enterprises
  Chinese GAAP: accounting standards for business enterprises

cover:
  company: (?:上場会社名|【会社名】|^会社名|発行者名】?|^商号):?(.+?)(?:上場取引所|上場取|コード番号|URL|\(旧|\(注|※|$)
  company_form: 株式会社|\(株\)|合同会社|有限会社|相互会社|投資法人
  registrant: exact name of (?:the )?(?:registrant|issuer|small business)
  period: (\d{4})年(\d\d?)月期\W*(?:第([1-3])四半期|(中間))?.{0,12}決算短信
  interim: 四半期|中間|半期報告書|quarter|interim|half.year|(?:three|six|nine) months
  quarter: 第([1-3])四半期
  period_end: (?:ended|ending|as at|as of|至) ?(.{8,22})
  ended: (?:(?:year|period|quarter|months|weeks) ended:?|【(?:事業年度|\w*会計期間)】.{0,45}?至) ?(.{8,22})
  form_ended: (?-i:For the|FOR THE) (?:fiscal year|quarterly period) ended:? ?(.{8,22})
  annual_report: 20\d\d(?:/\d\d)? annual report|annual report(?:\s(?:and|&) \w+(?:\sstatements)?)?\W{1,3}20\d\d(?:/\d\d)?
  with_subsidiaries: ^(.{3,70}?),? (?:and|&) (?:its )?(?:consolidated )?subsidiar(?:ies|y|y companies)$
  boilerplate: commission|transition|\bperiod\b|mark one|file n|pursuant
  former_name: (?:formerly|previously)(?:\sknown as| called| named)?\W*$
  only_in_jgaap: 経常(?:利益|損失|収益)|株主資本(?:合計)?|評価換算差額等(?:合計)?
  revision: (?:業績(?:予想|見通し)|ている予想)[^。配]{0,20}?修正(?:の?有無|:)[\W_]*(有|無|あり|なし)
  legal_form: Inc\b\.?|INC\b\.?|Incorporated|INCORPORATED|Corporation|CORPORATION|Corp\b\.?|CORP\b\.?|Co\.,? ?Ltd\.?|CO\.,? ?LTD\.?|Company(?:\sLimited)?|COMPANY(?:\sLIMITED)?|Co\.|CO\.|Limited|LIMITED|Ltd\b\.?|LTD\b\.?|plc|PLC|Plc|p\.l\.c\.|LLC|L\.P\.|S\.A\.|SA|SE|AG|N\.V\.|NV|B\.V\.|S\.p\.A\.|ASA|AB|A/S|Oyj|KGaA|GmbH|Berhad|Bancorp|(?i:(?:International|Trust|Group|Holdings|REIT)(?= and subsidiar| \((?:nyse|nasdaq)))
  not_a_name: ^(?:the|our|a|this|parent|holding|group|public|private|and|of|total|annual|report|limited|company|listed|no|each|pty|stock|joint|liability|holdings|european|german|swiss|dutch|french|delaware|nevada|maryland|subsidiary|operating)$
  lower_case_name: (?-i:(?!(?:the|and|for|from|with|its|our|this|that|into|under|company|group|als|der|die|und)\b)[a-z][a-z\d]{2,} (?:AG|SE|plc|N\.V\.|ASA|Oyj|KGaA))
  before_an_auditor: (?:auditors?:|audited by|auditors? (?:is|are|were|was)|auditors?,) (?:\S+ ){0,3}\S+$
  after_an_auditor: ^\W*(?:\(\w+\)\W*)?(?:llp\b|chartered (?:professional )?accountant|certified public|wirtschaftspr|statutory auditor|registered auditor|public accountant|licensed audit|cpas?\b)
  before_a_name: 20\d\d|report|accounts|statements # As in a running head.
  not_the_issuer: exchange|nasdaq|kpmg|deloitte|ernst|pricewater|\bpwc\b|\bbdo\b|thornton|mazars|\brsm\b|baker tilly|\bpkf\b|treuhand|accountant|stock corporation|registr|nominee|computershare|custod|(?:group|consolidated) (?:and|&) (?:parent )?company|\baudit\b|\bpty\b.*\bpty\b
  names_the_issuer: ^,? ?(?:and (?:its )?(?:consolidated |controlled )?(?:subsidiar|entit)|\(\W?(?:the \W?(?:company|group)|nyse|nasdaq|asx|tsx|aim|lse)|a[bc]n|annual report|today)

# What each spelling in a company's name is compared as. Names are in lower case, without full stops.
company_words:
  "": ^the\b|,? \(?the\)?$|\s*[/\\][a-z]{2,3}[/\\]?$|,? and (?:its )?subsidiaries$ # EDGAR adds /DE/.
  and: "&"
  plc: \bpublic limited company\b
  co: \bcompany\b
  cos: \bcompanies\b
  corp: \bcorporation\b
  inc: \bincorporated\b
  ltd: \blimited\b
  intl: \binternational\b
  hldgs: \bholdings\b
  ag: \baktiengesellschaft\b
  株式会社: \(株\)
# The words of a label that differ between years with the figure's sign or the period's length.
changing_words: (?:income|loss|earnings|profit|利益|損失)+|(?:providedby|used(?:in|for|by)?|provided|generatedfrom|from)+|(?:increase|decrease)+|当期|四半期|中間

splits:
  mention: 株式の?分割|\d株(?:の割合)?(?:で|をもって|に|の)分割
  hypothetical: ^(?:(?!ており|ました)[^。]){0,40}?(?:場合|とき|際に)|^[^。]{0,8}比率(?![^。]{0,3}\d)
  dated_after: ^\((?:効力発生日:?)?\d{4}年\d+月\d+日(?:付|効力)?
  restated: 前(?:連結会計|事業)年度の?期首に(?:当該)?$
  not_effective: ^(?:現在|時点|末|期|まで)
  other_company: 同社|株式会社|\(株\)|子会社|銘柄
  shareholdings: 特定投資株式|みなし保有株式

# Words that any readable page has. A page without them is a scan, or its fonts map to nonsense.
common_words: \b(?:the|and|of|to|in|for|total|net)\b|[のにをはがる計円年]

# Words that come out of the text layer broken, and their repairs. These are case-sensitive.
broken_words:
  \b([Pp]ro|[Bb]ene|[Dd]e) (?=ts?\b|cit\b|ciency): \1fi
  \b(?=nanc(?:e|ing|ial)\b): fi
  \b(in|out) (?=ows?\b): \1fl
  \b(?=ows?\b): fl
  \b([Ee]|[Dd]i) (?=ects?\b|erences?\b): \1ff
  (?<=[A-Za-z]{4}) (?=[est](?:$| \()): ""
# A quick test for any of them.
ends_of_broken_words: ' (?:ts?\b|ci[te]|ects?\b|erence|[est](?:$| \())|nanc(?<!\wnanc)|ow(?<!\wow)'

# Pairs of characters: the form that OCR returns, then the correct Japanese form.
lookalikes: >-
  產産 产産 壳売 卖売 单単 负負 债債 资資 计計 动動 业業 营営 贩販 费費 纯純 经経 损損 额額 务務 财財
  贷貸 对対 连連 结結 书書 价価 總総 总総 现現 间間 态態 狀状 稅税 收収 场場 會会 无無 圆円 營営 经経
  經経 賣売 價価 對対 單単 值値 增増 减減 决決 预予 绩績 约約 调調 积積 當当 內内 侯候 Δ△ ∆△

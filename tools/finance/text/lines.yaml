# The standard lines of `Financials.lines`. labels.yaml explains how labels are compared.
#
# `Field` and `Line` in vocabulary.py explain each entry. Earnings per share are read in
# fields/per_share.py.

revenue:
  statement: income
  labels:
    - /(営業収益|営業総収入|売上高(及び|および)\w{2,10})合?計|営業収益|営業総収入/
    - /total(group|consolidated)?(net)?(operating)?revenues?(net)?(ofinterestexpense)?/
    - /(total)?(net)?(salesand(other)?(operating)?revenues?|revenues?andsales)|(total)?netrevenues?/
    - {label: /total/, under: /(net)?salesandrevenues?/}
    - {label: /revenues?/, unless: /total\w*sales|(other|\w+s)revenues?/}
  like: 売上高
  joins: ['/(?!cost|total|deferred)\w*(revenues?|sales|fees)(net)?|(less)?(returns|discounts|allowances|rebates|promotional\w+|excise\w+|and)+/']
  # Oil companies print only a total that includes their other income.
  parts: ['/total(net|operating)?revenues?and(other|nonoperating)(income)?/']
  similar: ['/(?!.*(cost|gain|loss|interest|financ|invest|income|total|nonoperating))\w*(revenues?|sales)(net|(from|of|to)\w+)?/']

cost_of_sales:
  like: 売上原価
  similar: [/<cost_of>/]

gross_profit:
  statement: income
  labels:
    - /(差引)売上総(利益|損失|損益)|売上総(利益|損失|損益)合計/
    - /売上総(利益|損失|損益)(金額)?|完成工事総利益/
    - /totalgross(profit|loss|margin)+/
    - /gross(profit|loss|margin|income)+/
  adds_up: [revenue, cost_of_sales]

operating_income:
  statement: income
  labels:
    - /(全事業)?営業(利益|損失|損益)(金額)?/
    - /(group|total)?operating(profit|loss)*profit(loss)?/
    - /(consolidated)?operating(income|loss|earnings|results?)+/
    - label: /(total|net)operating(income|loss|earnings|results?)+/ # Above the costs, it is revenue.
      unless_below: /(total)?operating(expenses|costs)|generalandadministrative\w*|depreciation\w*/
    - /(total|net)?(<profit>|results?)from(operations|operatingactivities)/
    - /(operating<profit>|<profit>fromoperations)(from)?continuingoperations/
  otherwise: ['/ebit|(operating)?<profit>before(net)?(interest|financ(e|ing))(expenses?|costs?)?and(income)?tax(es|ation)?|operating<profit>beforeother\w+/']

interest_expense:
  statement: income
  positive: true
  labels:
    - /支払利息(合計|及び割引料|割引料)?/
    - /total(net)?interest(expenses?|charges)(net|andfinanc\w+)?/
    - /interestexpense(excluding|otherthan)\w+/ # That of a finance company is an operating cost.
    - /(less)?interest(expenses?|charges|costs?|on(longterm)?debt|payable(andsimilar\w+)?)/
    - label: /(net)?interest(and(other)?(debt|financing|financial|related|similar|creditfacility))?(expenses?|charges|costs?|fees)(?!.*((?<!netofinterest)income|related|floor))\w*/
      unless: /interestexpense\w*/
    - /(total)?financ(e|ial|ing)(costs?|expenses?|charges)|(金融|財務)費用/
    - /(total)?(net)?financ(e|ial|ing)(costs?|expenses?|charges)(net)?/
    - {label: /interest/, under: /(operating)?(costsand)?expenses/}
    - &by_source {label: /debt|(finance|capital)lease\w*/, under: /interest/}
    - {label: /(net)?interestincome(net)?/, unless: /interestexpense\w*|interestnet/} # With "(expense)" after it.
  headings: [interest expense]
  otherwise: [{label: '/interestnet|(?!.*non)\w+interestexpense/', unless: /\w*interestexpense\w*/}, '/(net)?costof(net)?(financial)?debt(net)?/']
  parts: ['/interestexpense(?!.*income)\w*|intereston\w*(debt|borrowings|debentures)|(other|floorplan)interest(expense)?/', *by_source]
  similar: ['/(?!.*(income|noninterest|lease|pension|benefit))\w*interest(expense|charges|on)\w*/']
  joins: ['/(less)?(capitali[sz]edinterest|interestcapitali[sz]ed|allowancefor(?!equity|other)\w*funds\w*)/']

pretax_income:
  statement: income
  labels:
    - /(継続事業(からの|に係る|の)?)?(税引き?前|税金等調整前|法人(所得)?税\w{0,16}(控除|調整|考慮)?前)の?<term_ja>純?(利益|損失|損益)(金額)?/
    - /(?!.*(discontinued|comprehensive|adjusted|underlying))(total|net|consolidated|operating)?(<profit>|results?)(for(the)?(year|period)|ofconsolidated(group|companies)|(from|on)(continuingoperations|operations|ordinaryactivities))*before(?!interest|financ|deprec|except|other)\w*tax\w*/
    - /pretax<profit>\w*|ebt/
  otherwise: [{label: /(<profit>|results?)(after(net)?financial\w+|before\w+)/, above: /<tax>/}]

income_tax:
  statement: income
  below: pretax_income
  labels:
    - /法人税等合?計|法人所得税(費用)?合?計/
    - /total(<tax>)/
    - {label: /法人税等|法人所得税(費用)?/, unless: /法人税等調整額|deferred(income)?tax\w*/}
    - /<tax>/
  headings: [/<tax>/]
  otherwise: [{label: '/(?!.*(before|after|netof|profit|loss|discontinued))\w*incometax\w*/', unless_above: /.*/}]
  parts:
    - /<tax>/
    - {label: /current|deferred\w*/, under: /<tax>/}
    - {label: /当期(分|税金)|繰延(分|税金)/, under: /法人(所得)?税\w*/}
    - /(過年度)?法人税(等|住民税|及び).*|(?!.*(before|after|netof|profit|loss))(\w*(current|deferred|prioryears?|earlieryears?)\w*tax\w*|\w*tax\w*(current|deferred|prioryears?|earlieryears?)\w*)/
  similar: ['/(?!.*(before|after|netof|discontinued))\w*incometax\w*/']

net_income:
  statement: income
  first: true # Preferred dividends and other comprehensive income follow it.
  labels:
    - /(親会社|当社)の?(株主|所有者)?(に帰属する|帰属)<term_ja>純?(利益|損失|損益)(金額)?/
    - label: /(親会社|当社)の?(株主|所有者)(持分|に帰属)?/
      under: /(?!.*包括).*(帰属|内訳).*/
    - /(?!.*<not_the_parents>)<bottom_line>(attributable|applicable|allocable|available)to(?!(the)?(common|ordinary|class)\w*(holders|shares|stock|units)$)\w+/
    - label: &owners /(?!.*<not_the_parents>)(attributableto)?(the)?(\w*(owners|holders|members)\w*|parent(company|entity)?)/
      under: /(?!.*comprehensive)<bottom_line>(is)?attributable(to)?(asfollows)?/
    - label: *owners
      under: /attributableto|ofwhich\w*/
      unless_above: /totalcomprehensive.*/
    - label: /(?!.*<not_the_parents>)(thereof|ofwhich)?attributableto\w*(owners|holders|parent)\w*/
      unless_above: /totalcomprehensive.*/
    - {label: /(?!.*<not_the_parents>)\w+share/, above: /(noncontrolling|minority)interests?/} # "Group share".
    - label: /<term_ja>純(利益|損失|損益)(金額)?|(当期|四半期|中間期?|期中)(利益|損失|損益)/
      unless_below: /(控除)?(非支配|少数株主).*/
    - label: /<bottom_line>/
      unless_below: &minority /<minority>|totalexpenses/
    - label: &common /(?!.*<not_the_parents>)<bottom_line>(attributable|applicable|allocable|available)to\w+/
      unless_above: /(?!.*(noncontrolling|minority)).*preferred.*/
    - label: /(total)?(net)?<profit>(forthe(year|period))?and(total)?comprehensive<profit>(forthe(year|period))?(attributableto\w+)?/
      unless_below: *minority
    - /(net)?(increase|decrease)+in(netassets|\w*holdersequity)(resultingfromoperations|fromoperations)/
    - label: /(?!.*(<not_the_parents>|dividend|distribution|income|earnings|profit|loss))\w+shareholders/
      unless_above: /totalcomprehensive.*/
  # Profit less the minorities' share, where the only total below them also takes off preferred dividends.
  parts: [/<bottom_line>((before|including)\w*interests?)?/, /(?!.*(before|including))<minority>/]
  least_parts: 2
  signed_parts: true
  anywhere: [*common]

cash:
  statement: balance
  within: 流動資産合計
  labels:
    - /現金(及び|および)?(預け?金|現金同等物)/
    - /totalcashand(cash)?equivalents/
    - /cashand(cash)?equivalents?(atendof\w+|unrestricted)?/
    - /cash(at(the)?banks?)?(and)?((in|on)hand)?(andatbanks?)?|cashand(bank(balances|deposits)?|duefrombanks|(shortterm)?deposits|temporary\w*investments)|bank(balances)?andcash(balances)?|liquidfunds|cashandbalances(at|with)centralbanks?/
    - /cash(and)?cashequivalents(and)?(restrictedcash|timedeposits)|cashand(cash)?equivalents(including|of|with)\w+/
  headings: [cash and cash equivalents]
  joins: [/cashequivalents|interest(bearing|earning)\w*|federalfundssold/]

receivables:
  statement: balance
  within: 流動資産合計
  labels:
    - /(受取手形(及び|および)?)?(電子記録債権)?売掛金\w*|(営業|売上)債権(?!信託)\w*|(受取手形)?完成工事未収入金\w*|受取手形(及び)?営業未収入?金\w*/
    - /total(accounts|trade)?receivables?(net)?|net(accounts|trade)?receivables?/
    - /(?!.*(relatedpart|affiliate))(current)?(trade|accounts?|customer|tenant|rents?|patient)(trade|accounts?|and|other|notes|unbilled|bills|current)*(receivables?|debtors)\w*/
    - /(notesand(accounts)?|current|amounts)?receivables?(trade(andother)?)?((net|less)\w*|from(customers|goodsandservices))?|debtors((amounts)?(falling)?duewithinoneyear)?/
    - {label: /billed\w*|trade(net|less)?\w*/, under: &receivables /(trade)?(accounts|notes|and)*receivables?/}
  headings: [*receivables]
  otherwise: [{label: /otherreceivables/, unless: /.*(receivable|debtors).*/}]
  joins: ['/(less)?(allowances?|provisions?|reserves?)(for\w*(doubtful|credit|bad|uncollect|impairment|returns|losses)\w*)?/', /貸倒引当金|関連会社.*債権/]
  similar: ['/(?!.*(other|related|affiliate|unbilled|financ))((trade|accounts|customer)receivables?|receivablesof)\w*/']

inventories:
  statement: balance
  within: 流動資産合計
  labels:
    - /(棚卸|たな卸)資産(合?計)?/
    - /(total|net)(merchandise)?inventor(y|ies)(net)?/
    - /(merchandise|fifo)?inventor(y|ies)(net\w*|at\w+|less\w+|including\w+|current|finishedgoods|and(supplies|workinpro(cess|gress)))?|stocks?/
  headings: [/inventor(y|ies)(net)?/]
  otherwise: ['/(?!.*(prepa|deposit|advance|financ|reserve|allowance|return|recover|notowned))\w+inventor(y|ies)(net)?/']
  parts:
    - /(商品|半?製品|仕掛品|原?材料|貯蔵品|未成\w{2}支出金|(仕掛)?(販売|開発|造成)用(不動産|土地)|その他の(棚卸|たな卸)資産|及び|および)+/
    - /(finished(goods|products)|workinpro(cess|gress)|rawmaterials)(and\w+|inventor(y|ies))?/
    - /(fossil)?fuel(stock|inventory)?|(natural)?gas(instorage|storedunderground|inventory)|(fuel\w*)?(materials|(spare)?parts)andsupplies(inventory|at(average)?cost)?/
  joins: ['/(less)?\w*(lifo|obsole)\w*|supplies|(less)?(inventory)?(reserves?|allowances?)/']
  similar: ['/(?!.*(prepa|deposit|advance|financ|return|recover|notowned))\w*inventor(y|ies)\w*/']

current_assets: {like: 流動資産合計}

ppe:
  statement: balance
  positive: true
  labels:
    - /有形固定資産(合?計|純額)/
    - 有形固定資産
    - /(total)?(net<property>(inservice)?|<property>(atcost|inservice)?(net|less)\w*)/
    - label: /(net|total(<property>)?|<property>)?/
      between: [&depreciation /(less)?(accumulated|allowances?for)depreciation\w*/, /.*/]
    - {label: /(?!totalfixedassets)(total)?<property>|tangible(fixed)?assets/, unless_below: *depreciation}
    - {label: total fixed assets, unless_above: /(in)?tangible\w*|\w*investments|financial\w*/, unless_below: *depreciation}
    - {label: /(total)?property(plant)?andequipment(atcost|gross)?/, above: *depreciation}
  headings: [/<property>(atcost|net)?|有形固定資産/]
  otherwise: [/<property>and\w*(rightofuse|lease)\w*net/]
  outside: /.*(goodwill|intangible|receivable|investments|deferred|otherassets|currentassets|cash|rightofuse|無形|投資その他).*/
  joins: [*depreciation, '/(construction|capital)\w*inpro(gress|cess)|(assets)?underconstruction|land|nuclearfuel\w*/']
  part_of: total_assets

total_assets:
  statement: balance
  positive: true
  labels:
    - /資産(の部)?合?計|総資産/
    - /totalassets?|assetstotal/
    - /assets/
  headings:
    - {label: /(current|noncurrent|fixed)?assets|current|資産の部|(固定|流動)資産/, unless_above: /.*/}
  outside: /(current)?<liabilities>|creditors\w*|負債の部/
  followed_by: /.*(liabilit|equity|capital|負債).*/

payables:
  statement: balance
  within: 流動負債合計
  positive: true
  labels:
    - /(支払手形(及び|および)?)?買掛金\w*|(営業|仕入|買入)債務\w*|(支払手形)?工事未払金\w*|支払手形(及び)?営業未払金/
    - /(trade)?(accounts?payables?|payables)(trade|tradecreditors|net|fromgoodsandservices|tosuppliers)?|trade(payable|creditors)/
    - /(?!.*(relatedpart|affiliate))(notesand)?(trade|accounts?)(and|other|notes|bills|drafts|accounts)*(payables?|creditors)\w*/
    - {label: /trade/, under: &payables /(trade|accounts)payables?(andaccruals)?/}
  headings: [*payables]

current_liabilities: {like: 流動負債合計}

total_liabilities:
  statement: balance
  positive: true
  labels: [/負債(の部)?合?計/, /totalliabilities|liabilitiestotal/, /liabilities/]
  headings:
    - label: /(current|noncurrent)?liabilities|liabilitiesand\w+|負債の部/
      unless_above: /.*(payable|creditors|borrowings|liabilit).*/
  outside: /<equity_row>/
  followed_by: /|.*(equity|deficit|capital|commitments|contingenc|redeemable|redemption|netassets|純資産).*/

equity: {like: 純資産合計}

operating_cash_flow:
  like: 営業活動キャッシュフロー
  parts: ['/(<net>|<cash>)(<either>operatingactivities|operatingactivities(of|from)?<either>operations)/']
  least_parts: 2
investing_cash_flow:
  like: 投資活動キャッシュフロー
  parts: ['/(<net>|<cash>)(<either>investingactivities|investingactivities(of|from)?<either>operations)/']
  least_parts: 2
financing_cash_flow:
  like: 財務活動キャッシュフロー
  parts: ['/(<net>|<cash>)(<either>financingactivities|financingactivities(of|from)?<either>operations)/']
  least_parts: 2

depreciation_amortization:
  statement: cash_flow
  within: 営業活動キャッシュフロー
  positive: true
  labels: [/totaldepreciationandamorti(s|z)ation/]
  parts:
    - /減価償却費(?!.*累計).*|(のれんの?|無形(固定)?資産の?|ソフトウ[ェエ]ア)償却[額費]|償却費/
    - /(?!.*(accumulated|unreali[sz]ed|accelerated|investments))(provisionfor|add|net(increasein)?|(impairment|depletion|amorti[sz]ation)(and)?|property\w*|fixedassets?|realestate)?depreciation\w*/
    - /amorti[sz]ation(expenses?|charges?)?|amorti[sz]ation(expense|andimpairments?)?(of|on)(acquired|acquisitionrelated|purchased|other|identifi(ed|able)|(de)?finitelived|(goodwill|capitali[sz]edsoftware)and)*intangibles?\w*/
    - /(acquired|purchased|other)?intangibles?(assets?)?amorti[sz]ation(expense)?/
    - /depletion(expense)?|amorti[sz]ationof(andimpairmentlosseson)?(capitali[sz]ed)?development(costs|expenditure)/
    - {label: '/amorti[sz]ationof(capitali[sz]ed|internaluse)*software/', unless: '/depreciation\w*amorti[sz]ation\w*/'}
  similar: ['/(?!.*(accumulated|unreali[sz]ed|accelerated|investments|market))\w*(depreciation|depletion|amorti\w*intangible|intangible\w*amorti)\w*/']
  anywhere: [depreciation and amortization] # The direct method puts it in a table at the end.

capex:
  statement: cash_flow
  within: 投資活動キャッシュフロー
  paid: true
  positive: true
  labels:
    - /有形(固定資産)?(及び|および)?(その他の)?(無形)?(固定)?資産等?の?(取得|購入)(による支出|額)?|固定資産の?(取得|購入)(による支出|額)?/
    - /有形固定資産\w*(及び|および|等)\w*(取得|購入)(による支出|額)?/
    - total capital expenditures
    - /capitalexpenditures?/
    - /(cash|paymentsfor)?capital(expenditures?|spending|additions|investments?)(?!onintangible)\w*|capitaland\w+expenditures|(utility|plant|capital|and)*construction(andacquisition)?expenditures\w*/
    - /(?!.*(proceeds|sales?of|disposal|unpaid|businesses|investmentpropert|heldforsale))(cash(outflows?)?|net)?(<buying>)+(\w*and(other)?|software|bank|rental|new|itemsof)?(<property>|((?<!in)|(?<=investmentsin))tangible(fixed)?assets|ppande)\w*/
    - /(?!.*(proceeds|sales?of|disposal|unpaid|business|accrued|deposit|heldforsale|(to|of|for)other))\w*(purchases?of|additionsto|expenditures?(on|for))\w*(equipment|fixedassets)\w*/
    - /(?!.*(proceeds|sales?of|disposal|unpaid|business))(<buying>)+intangible\w*propertyplantandequipment\w*/
    - /<property>(additions|purchases|expenditures|acquired|purchased)\w*/
    - {label: /<property>/, under: /(cash)?(<buying>)+/}
    - &wells /(additionsto|expenditures(on|for)|investmentsin|developmentof)(crude|oil|natural|gas|and)+properties\w*/
  headings: [/<property>(additions|expenditures)|capitalexpenditures/]
  otherwise:
    - operating investments
    - /purchases?ofnoncurrentassets/
    # A heading that ends in "in" or "of" is read as the start of its first row's label.
    - {label: /<property>/, between: ['/(cash(outflows?)?)?(<buying>)+\w+/', /.*/]}
  parts: [*wells, /(<buying>)+other<property>/]
  similar: ['/(?!.*(lease|deposit|advance|accrued|payable|business|acquisitions|heldforsale))(\w*(capital|construction)expenditures|(<buying>)+\w*(equipment|(?<!intangible)(?<!financial)fixedassets))\w*/']

dividends_paid:
  statement: cash_flow
  within: 財務活動キャッシュフロー
  paid: true
  positive: true
  labels:
    - /((親会社|当社)の?(株主|所有者)?(への|による|に対する))?配当金の支払い?額?|支払配当金/
    - {label: /(cash)?dividends(paid)?/, under: /common(stock|shares)/}
    - /(?!.*<not_paid_to_owners>)(total|cash|common|ordinary|equity|stock|share|quarterly|payments?(of|for))*dividends?\w*/
    - /(?!.*<not_paid_to_owners>)(cashpaidfor|cashusedfor|distributionsand|preferredandcommon(stock)?|commonandpreferred(stock)?)(cash)?dividends\w*/
    - /(cash)?distributions?(paid)?(to|on)(common)?((share|stock|unit)holders|stock|shares)|distributionspaid/
    - label: /(on|to)?(common|ordinary)(stock|shares)|(?!.*<not_paid_to_owners>)\w*(owners|holders)(of\w+)?/
      under: &paid_to /(cash|paymentsof)?(dividends|distributions|and)+(paid)?(on|to)?/
  otherwise:
    - {label: /(?!.*<not_paid_to_owners>)\w+/, under: *paid_to, above: /(noncontrolling|minority)interests?/}
    # One row for the owners and others together.
    - /(?!.*(received|proceeds|payable))\w*dividends\w*(common\w*prefer|preferred\w*and\w*common)\w*|preferreddividendsanddistributionsto(stock|share)holders/
  parts: ['/(?!.*<not_paid_to_owners>)\w*dividend\w*/']
  similar: ['/(?!.*(<not_paid_to_owners>|interests|partners|unitholders))\w*(dividend|distribution)\w*(holders|common|class)\w*/']
  anywhere: [/(equity|ordinary)?dividends?paid(to\w*(owners|shareholders)\w*)?|配当金の支払い?額?/] # IFRS allows them among operating flows.

# The lines that are read from the statements. A file of your own has the form of `fields`.
#
# Labels are compared as wording.fold leaves them: in lower case, and without spaces, digits,
# punctuation, long-vowel marks or anything in brackets. /…/ is a regular expression over that form.
# Labels are tried in order, and the first one that the statement has is used. The statement's own
# sums then decide between the rows that have it, and lead from a part to the whole. `Field` in
# text/vocabulary.py explains each entry.

fields:
  売上高:
    statement: income
    labels:
      - /純?売上高合?計/
      - /純?売上高/
      - /(売上収益|経常収益)合?計/
      - /売上収益|経常収益/
      - /(売上高(及び|および)\w{2,10}|営業収益|営業総?収入|事業収益|収益)合?計/
      - /売上高(及び|および)\w{2,10}[^計]|営業収益|営業総?収入|事業収益|収益/
      - label: /完成工事高|(商品|製品)売上高|顧客との契約から生じる収益/
        unless: /.*(売上高|完成工事高)|その他の(源泉|売上).*/
      - /total(net)?sales|(net)?salestotal|totalsalesnet/
      - /(consolidated)?netsales|salesnet|salestocustomers/
      - label: /sales|salesrevenues?|sales?ofgoods/
        unless: /sales?of.*|renderingof.*|services?/
      - /(total)?revenues?fromoperations/
      - /total(group|consolidated)?(net)?(operating)?revenues?(net)?(ofinterestexpense)?|totalturnover/
      - /(group|consolidated)?(net)?(operating)?(revenues?|turnover)(net(of\w+)?)?/
      - /(total)?(net)?(sales(and|andother)(operating)?revenues?|revenues?andsales|salesrevenues?)/
      - /(total)?revenues?(from)?(continuingoperations|(ordinary|operating)activities)/
      - /(total)?revenues?from(contractswithcustomers|(the)?salesofgoods|(the)?saleofgoods)/
      - label: /netsales(from|of|to)\w+|salestoexternalcustomers|(net)?revenues?fromsales(ofgoodsandservices)?/
        unless: /(net)?(sales|revenues?from).*/
      - label: /(net)?(product|contract)(sales|revenues?)(net)?|revenues?earned/
        unless: /(?!cost).*revenues?(net)?/
    headings:
      - /売上高|売上収益|営業収益|収益/
      - /(net|salesandother)?(operating)?(sales|revenues?|turnover)(andother)?/
    outside: /(?!.*reimburs).*(costs?|expenses?|expenditures?|原価|費用?|利益)|costs?of.*/
    joins: ['/(less)?(sales)?(returns|discounts|allowances|rebates|promotional\w+|excise\w+|and)+|売上(値引|戻り|割戻).*/']
    otherwise:
      # The only revenue, under a name such as collaboration, licence or royalty revenue.
      - label: /(?!.*(cost|interest|invest|financ|other(?<!andother)|deferred|dividend|sundry))\w+revenues?(net|relatedpart(y|ies))?|revenues?(from|under)(?!other|interest)\w+/
        unless: /(?!cost|interest|investment).*(revenues?|sales)(net|relatedpart(y|ies)|(from|under)\w+)?/
        unless_above: /total.*|.*(expenses?|costs?)/

  売上原価:
    statement: income
    positive: true
    labels:
      - /(売上原価|原価)合?計|差引売上原価/
      # A retailer's 営業原価 adds the costs of revenue that is not part of its 売上高.
      - {label: /営業原価合?計/, unless_above: /売上高/}
      - /売上原価/
      - /営業原価合?計/
      - /営業原価|原価/
      - label: /完成工事原価|(商品|製品|商品及び製品)売上原価/
        unless: /.+(売上原価|工事原価)/
      - /totalcosts?of(net|operating)?(sales|revenues?|goods|merchandise|products|services)\w*/
      - /(less)?costs?of(net)?(sales?|revenues?)(net)?((exclu|inclu)\w*)?|costsapplicabletosales/
      - label: /(less)?costs?of(merchandise|goods|products?|services?|sales|\w*revenues?)\w*|merchandisecosts?\w*/
        unless: &cost /<cost_of>/
      - label: /.*原価|(direct|production)costs?/
        between: [&sales '/.*(収益|売上高)(合?計)?|.*(revenues?|sales|turnover)/', &gross /売上総.*|gross(profit|loss|margin)+/]
    headings:
      - 売上原価
      - /costs?of(net)?(sales|revenues?|goodssold)\w*/
    outside: /.*(administrati|marketing|selling|research|operatingexpenses|販売費|管理費|利益).*|gross\w+/
    otherwise:
      - {label: /.*(costs?|expenses).*/, between: [*sales, *gross]}
      - {label: /total\w*costs?/, above: *gross}
      - {label: /(?!other|total)\w+costofsales|productanddistributioncosts/, unless: *cost}
    parts: [*cost]
    least_parts: 2
    joins: [/\w+interestexpense/] # That of a manufacturer's own finance company.

  販管費:
    statement: income
    positive: true
    labels:
      - /販売費(及び|および|並びに)?一?般管理費等?合?計/
      - /販売費(及び|および|並びに)?一?般管理費[等用]?|販売(費及び)?管理費|販売及び一般管理費|販管費/
      - /total(selling|sales|marketing)\w{0,24}administrati(ve|on)(expenses?|costs?)?/
      - /<selling_and_administrative>/
      - /<selling_and_administrative>(exclu|inclu)\w*/
      - /(general|administrative|and)+(selling|marketing)(expenses?|costs?)?|(sganda|operatinggeneralandadministrative)(expenses?)?/
      - label: /(total)?(generaland)?administrati(ve|on)(expenses?|costs?)?/
        between:
          - *gross
          - /(group|total)?operating(profit|loss|income|results?)+|(profit|loss|income|results?)+fromoperati(ons|ngactivities)/
    headings:
      - /販売費(及び|および)?一?般管理費/
      - /sellinggeneralandadministrative(expenses?)?/

  経常利益:
    statement: income
    labels:
      - /(当期|四半期|中間)?経常(利益|損失|損益)(金額)?/
      # IFRS and US GAAP have no such line, so profit before tax is used instead.
      - label: /(継続事業(からの|に係る|の)?)?(税引き?前|税金等調整前|法人(所得)?税\w{0,16}(控除|調整|考慮)?前)の?(当期|四半期|中間期?|期中)?純?(利益|損失|損益)/
        unless: /特別(利益|損失)(合計)?|.*経常.*/

  流動資産合計:
    statement: balance
    positive: true # Older Japanese accounts put subtotals in brackets.
    labels:
      - /流動資産(の部)?合?計/
      - 流動資産
      - /(sub)?total(current|shortterm)assets|currentassetstotal/
      - current assets
    headings:
      - /流動資産|currentassets?/
      - {label: /current/, under: &assets /assets/}
    outside: /(net)?<property>(net\w*)?|goodwill|(other)?intangibleassets(net)?|(total)?(noncurrent|longterm|fixed)(assets)?|(total)?current<liabilities>|creditors\w*|(固定|非流動)資産.*/
    joins: &held_for_sale [/.*heldfor(sale|distribution)|.*discontinued.*|売却目的.*/]
    part_of: total_assets

  固定資産合計:
    statement: balance
    positive: true
    labels:
      - /(固定|非流動)資産(の部)?合?計/
      - /(固定|非流動)資産/
      - /(sub)?total(noncurrent|longterm)assets|noncurrentassetstotal/
      - non-current assets
    headings:
      - /(固定|非流動)資産|(noncurrent|longterm)assets?/
      - {label: /noncurrent|longterm/, under: *assets}
      - label: fixed assets
        unless: /(total)?otherassets|(less)?accumulateddepreciation.*/
    outside: /(total)?current(assets)?|cashandcashequivalents|流動資産.*|繰延資産.*/
    part_of: total_assets

  流動負債合計:
    statement: balance
    positive: true
    labels:
      - /流動負債(の部)?合?計/
      - 流動負債
      - /(sub)?total(current|shortterm)<liabilities>|currentliabilitiestotal/
      - /current<liabilities>|creditors(amounts)?(falling)?duewithinoneyear/
    headings:
      - 流動負債
      - {label: /current/, under: &liabilities /liabilities.*|equityandliabilities/}
      - /current<liabilities>|creditors(amounts)?(falling)?duewithinoneyear/
    outside: /(total)?(other)?(noncurrent|longterm)(<liabilities>|debt)?|(固定|非流動)負債.*|<equity_row>/
    joins: *held_for_sale
    part_of: total_liabilities

  固定負債合計:
    statement: balance
    positive: true
    labels:
      - /(固定|非流動)負債(の部)?合?計/
      - /(固定|非流動)負債/
      - /(sub)?total(noncurrent|longterm)<liabilities>|noncurrentliabilitiestotal/
      - /noncurrent<liabilities>|creditors(amounts)?(falling)?dueafter(morethan)?oneyear/
    headings:
      - /(固定|非流動)負債|(noncurrent|longterm)<liabilities>/
      - /creditors(amounts)?(falling)?dueafter(morethan)?oneyear/
      - {label: /noncurrent|longterm/, under: *liabilities}
    outside: /(total)?current(<liabilities>)?|流動負債.*|<equity_row>/
    part_of: total_liabilities

  純資産合計:
    statement: balance
    labels:
      - /純資産(の部)?合?計/
      - /資本(の部)?合?計/
      # The owners' equity is total equity only if no minority interest is listed below it.
      - label: /total(group|invested|deficit|capital|common(stock)?)?(equity|deficit|deficiency)(deficit|andreserves)?|equitytotal|groupequity|totalnetassets/
        unless_below: &minority /(equityattributableto)?(noncontrolling|minority)(equity)?interests?\w*|非支配持分|少数株主持分/
      - label: /total(consolidated|common|equity)?(stock|share|unit)(holder|owner)s?(deficit)?(equity|deficit|deficiency|funds|investment)(deficit)?(includingnoncontrollinginterests?)?/
        unless_below: *minority
      - /(total)?equity(incl|including|and)(noncontrolling|minority)interests?/
      - label: /total(?!.*liabilit)\w*(partners|members|owners)(capital|equity|deficit)|(total)?capitalandreserves|(equity)?(share|stock)holders(funds|equity|deficit|deficiency)|equity|純資産|資本|株主資本合計/
        unless_below: *minority
      - /net(assets|liabilities)+/
      - /netassetsattributableto\w*holders\w*/
      - label: /equity|資本|純資産/ # A heading with a figure, above its parts.
        between: [/.*/, /.*(attributable|capital|資本金|株主資本|帰属).*/]
      - label: /total(?!.*liabilit)\w*((stock|share)(holder|owner)s(equity|deficit)|equityattributableto)\w*|(親会社の所有者|当社株主)に帰属する(持分|資本)合計/
        unless_below: *minority
      - label: /(equity|(total)?capitalandreserves)attributableto\w*(owners|holders)\w*/
        unless: *minority
    headings:
      - /(純資産|資本)(の部)?|((stock|share)holders)?(equity|deficit|deficiency)|capitalandreserves/
    outside: /.*(liabilit|payable|creditors|borrowings|負債).*/
    parts:
      - &owners_total /total(?!.*liabilit)\w*(stock|share)(holder|owner)s(equity|deficit)/
      # Interests that stand above the owners' equity are outside equity.
      - {label: '/(noncontrolling|minority)interests?(in\w+)?/', unless_below: *owners_total}
    least_parts: 2
    joins: [/(accumulated)?(deficit|losses)|retained(earnings|profits)/]

  営業活動キャッシュフロー:
    statement: cash_flow
    labels:
      - /営業活動(による|からの|に係る|に関する)?(正味)?<cash_ja>(合?計|純額)?|営業活動<net_ja>/
      - /<net>operat(ing|ional)(activities|activity)?(total|aftertax)?|(net|total)operatingcash(in|out)?flows?|totaloperatingactivities/
      - label: /<net>operations/
        unless_below: &tax /.*tax(es|ation)?(paid|received)\w*/
      - /<cash>operatingactivities(net|total)?/
      - label: /<cash>operations|operatingcashflows?/
        unless_below: *tax
      - {label: /<net>operations|<cash>operations/, above: '/(<cash>)?investing(activities)?/'}
      - label: /(<net>|<cash>)(continuing)?operatingactivities<continuing>/
        unless: /.*(operating.*discontinued|discontinued.*operating).*|operatingactivities/
    headings:
      - /営業活動による<cash_ja>/
      - /(<cash>)?operat(ing(activities)?|ions)<continuing>/
    outside: /(<net>|<cash>)?(investing|financing)(activities)?<continuing>|(投資|財務)活動.*|<cash_balance>/

  投資活動キャッシュフロー:
    statement: cash_flow
    labels:
      - /投資活動(による|からの|に係る|に関する)?(正味)?<cash_ja>(合?計|純額)?|投資活動<net_ja>/
      - /<only_line><net>invest(ing|ment)(activities|activity)?|(net|total)investingcash(in|out)?flows?|totalinvestingactivities/
      - /<cash>invest(ing|ment)activities(net|total)?|<cash>investing/
      - label: /(<net>|<cash>)(continuing)?investingactivities<continuing>/
        unless: /.*(investing.*discontinued|discontinued.*investing).*|investingactivities/
    headings:
      - /投資活動による<cash_ja>/
      - /(<cash>)?invest(ing(activities)?|mentactivities)<continuing>/
    outside: /(<net>|<cash>)?financing(activities)?<continuing>|財務活動.*|<cash_balance>/

  財務活動キャッシュフロー:
    statement: cash_flow
    labels:
      - /財務活動(による|からの|に係る|に関する)?(正味)?<cash_ja>(合?計|純額)?|財務活動<net_ja>/
      - /<only_line><net>financ(ing|ial|e(?=activit))(activities|activity)?|(net|total)financingcash(in|out)?flows?|totalfinancingactivities/
      - /<cash>financ(ing|ial)activities(net|total)?|<cash>financing/
      - label: /(<net>|<cash>)(continuing)?financingactivities<continuing>/
        unless: /.*(financing.*discontinued|discontinued.*financing).*|financingactivities/
    headings:
      - /財務活動による<cash_ja>/
      - /(<cash>)?financing(activities)?<continuing>/
    outside: /(<net>|<cash>)?investing(activities)?<continuing>|投資活動.*|<cash_balance>/

# Lines that are read only to check the others.
supporting:
  change in cash:
    statement: cash_flow
    labels:
      - /現金及び現金同等物の純?(増減|増加|減少)+額?/
      - /(net|total)?(increase|decrease|change|movement)+in(cash|cashand)(cash|and|equivalents|restricted|held)*/
  closing cash:
    statement: cash_flow
    labels:
      - /現金及び現金同等物の?\w*末残高/
      - /(total)?cash(cash|and|equivalents?|restricted|balances?)*(at|asof)?(the)?endof\w+/
  other cash:
    statement: balance
    labels: [/.*restricted.*cash.*|cash.*restricted.*/]
  opening profit:
    statement: cash_flow
    labels:
      - /(税金等調整前|税引前)?<term_ja>純?(利益|損失|損益)/
      - /<bottom_line>((including|attributableto)\w+)?|<profit>before(income)?tax(es|ation)?/
  any profit:
    statement: income
    labels: [/.*(利益|損失|損益).*|.*(income|loss|earnings|profit).*|/]

# `parts` must add up to `total`, and a leading "-" subtracts. Whatever else the statement adds to
# the parts counts too, such as an exchange effect.
identities:
  - total: gross profit
    parts: [売上高, -売上原価]
  - total: total assets
    parts: [流動資産合計, 固定資産合計]
  - total: total liabilities
    parts: [流動負債合計, 固定負債合計]
  - total: total assets
    parts: [total liabilities, 純資産合計]
  - total: change in cash
    parts: [営業活動キャッシュフロー, 投資活動キャッシュフロー, 財務活動キャッシュフロー]

# The headers of the 16 keys for readers of English.
english:
  会社名: Company
  決算期: Period
  売上高: Sales
  売上原価: Cost of sales
  販管費: Selling and administration
  経常利益: Ordinary profit
  流動資産合計: Current assets
  固定資産合計: Non-current assets
  流動負債合計: Current liabilities
  固定負債合計: Non-current liabilities
  純資産合計: Equity
  営業活動キャッシュフロー: Operating cash flow
  投資活動キャッシュフロー: Investing cash flow
  財務活動キャッシュフロー: Financing cash flow
  株式分割の有無: Stock split
  予想修正の有無: Forecast revised

# `signs` are the lines that identify a statement. It is complete once it has all of its `ends`.
# One that has neither those nor its `last_lines` gets a warning.
statements:
  income:
    last_lines: [net_income]
    signs:
      - /純?売上(高|収益).*|(営業|経常)?収益(合計)?|(total)?(net)?(operating)?(sales|revenues?|turnover).*|\w+revenues?|(total)?interest(anddividend)?income/
      - /.*原価.*|売上総.*|(経常|営業)費用.*|(total)?costs?of.*|gross(profit|margin|loss).*|total\w*expenses?|managementfees?/
      - /(営業|経常)(利益|損失|損益).*|operating(profit|income|loss|earnings)+|(profit|income|loss)+fromoperations/
      - /.*税\w*前.*(利益|損失|損益)|.*(profit|income|loss|earnings)\w*before\w*tax.*/
      - /法人(所得)?税.*|(provisionfor|benefitfrom)?(income)?tax(es|ation)?(expense|benefit|credit|provision|charge)*/
    ends:
      - /.*(純利益|純損失|(当期|中間|四半期|期中)(利益|損失)).*|.*net(income|loss|earnings|profit|result|assets).*|.*(profit|loss|result)(for|after|attrib).*|(earnings|income)after(income)?tax.*/
  balance:
    last_lines: [equity]
    signs:
      - /.*流動資産.*|現金(及び)?預け?金|現金及び現金同等物|.*currentassets|cash(and|at).*/
      - /資産(の部)?合?計|totalassets.*|netassets/
      - /.*負債(の部)?合?計|流動負債|total\w*liabilities|current<liabilities>|creditors.*/
      - /.*(純資産|資本)(の部)?合?計|(total\w*)?(equity|deficit)|.*holders(funds|equity)/
    ends:
      - /資産(の部)?合計|totalassets.*|netassets|(total)?currentassets/
      - /.*負債(の部)?合計|total\w*liabilities.*|netassets|(total)?currentliabilities/
      - /負債\w*(純資産|資本)\w*合計|.*純資産(の部)?合計|資本合計|total\w*(equity|deficit|deficiency|funds|(partners|members)capital)/
  cash_flow:
    last_lines: [financing_cash_flow]
    signs:
      - /営業活動.*|.*operat(ing(activities|cashflows?)|ions)/
      - /投資活動.*|.*investing.*/
      - /財務活動.*|.*financing(activities)?/
    ends:
      - /現金及び現金同等物\w*(末|増減|増加|減少).*|.*cash.*((?<!divid)end(of|ing|$)|closing|at(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)).*|(closing|ending)cash.*|endof\w*|(net)?(increase|decrease|change)+incash.*/

# What <name> stands for in a regular expression.
phrases:
  term_ja: (当期|四半期|中間期?|期中)?
  profit: (income|loss|earnings|profit|deficit|surplus|and|or)+
  bottom_line: (total|consolidated|group)?(net(income|loss|earnings|profit|result|and|or)+|(profit|loss|income|earnings|result)+(?=after|for|attributable|isattributable)|(profit|loss)+)(after(income)?tax(es|ation)?(expense|benefit)*|for(the)?(financial|half)?(year|period|quarter))*
  not_the_parents: (comprehensive|noncontrolling|minority|continuing|discontinued|preferred|participating|redeemable|priorto)
  minority: (?!.*comprehensive).*(noncontrolling|minority)interests?.*
  either: (continuing|discontinued)
  tax: (less|applicable)?((provision|benefit|expense|credit|recovery|charge|for|from|of)*(federal(andstate)?)?(income(and(other|franchise|mining))?)?tax(es|ation)?(on(income|earnings|profit|loss|ordinaryactivities)+|expenses?|benefits?|provisions?|credit|charge|recovery|income|net|(for|from|on)continuingoperations|forthe(year|period)|includingexcisetax)*)
  property: (bank|utility|electric|property|properties|plants?|equipment|premises|land|buildings?|fixtures|furniture|leasehold|improvements|machinery|(rental)?machines|software|fixedassets|and(other)?)*(property|properties|equipment|fixedassets|plant|furnitureandfixtures)(and(software|(leasehold)?improvements|capitalizedsoftware))?
  buying: purchases?|acquisitions?|additions?|payments?|expenditures?|investments?|paid|used|spent|acquire|purchased|of|for|to|in|on|the
  not_paid_to_owners: (received|income|from|noncontrolling|minority|payable|declared(?!andpaid)|reinvest|nci$|perpetual|hybrid|tax|subsidiar|(?<!commonand)(?<!commonstockand)prefer(red|ence)(?!(stock)?andcommon)|dividendequivalents(?<!anddividendequivalents))
  cost_of: (?!total|restruct|impair|amorti|deprec|.*(selling|administrat))\w{0,20}costs?of(?!debt|financ(ing|e)$|borrow|funds|capital|risk|early|issu|acqui|restruct|investments|legal|litig)\w+
  equity_row: ((stock|share)holders)?(equity|deficit)|capitalandreserves|(share|issued)capital|common(stock|shares)\w*|retainedearnings|純資産.*|資本金
  cash_balance: (net)?(effects?|impact)of\w*(exchange|currency)\w*|\w*cash\w*(beginning|start)\w*|現金及び現金同等物\w*(換算差額|期首残高)
  only_line: (\w+(representing|being))?
  selling_and_administrative: (operating|store|warehouse)*(selling|sales|marketing|distribution)(and|general|marketing|informational|distribution|advertising|engineering|operating|selling)*admin(istrati(ve|on))?(and|general|other)*(expenses?|costs?|charges)?(net)?
  liabilities: (provisionsand)?liabilit(ies|y)(andprovisions)?
  cash_ja: キ[ャヤ][ッツ]シ[ュユ]フ[ロ口]
  net_ja: (から|に|により|による|によって)(得た|得られた|使用した|使用された|調達した|生じた|増加した|減少した|又は|または|の)*(正味|純)?(現金(及び現金同等物)?|キャッシュ(フロ)?)(の純?(増加|減少|増減)+額?)?(純額|合計)?
  net: (total)?(net|total)(cash|(in|out)?flows?|and|or|equivalents|restricted|provided|by|used|in|for|from|generated|absorbed|utili[sz]ed|applied|to|of|on|arising|related|relating|required|received|increase|decrease|consumed|spent|through|produced|sourced|change|attributable|expended|raised|derived|obtained|invested|deployed|employed|paid)+
  cash: cash(cash|(in|out)?flows?|and|or|equivalents|provided|by|used|in|on|for|from|generated|absorbed|utili[sz]ed|applied|to|related|relating|required|consumed|arising|raised|received|net)*
  continuing: ((of|from)?continuingoperations)?

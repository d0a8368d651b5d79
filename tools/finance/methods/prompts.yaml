# The two calls of the `model` and `hybrid` methods. A file of your own replaces any of the three
# entries. In a prompt, $pages, $keys and $table are filled in.
table: |-
  Below are pages of a financial report. Make a Markdown table with the columns key, value and page,
  and one row for each of these keys:

  $keys

  - Read the consolidated statements, or the company's own if it has no others. Ignore summaries.
  - Take the current period, and for flows the longest one that ends on the balance-sheet date.
  - Copy each figure as it is printed. Do not convert its unit, and do not add lines together.
  - △, ▲, brackets and a minus mean negative. A dash is 0. A line that is not printed is null.
  - The page is the number after "## Page".

  $pages
record: |-
  Turn this table into one JSON object. For each key give {"value": ..., "page": ...}.
  Figures are JSON numbers, and what is missing is null. Reply with the JSON alone.

  $keys

  $table
keys:
  会社名: the issuer's legal name, as printed
  決算期: in a Japanese report "2025年12月期" or "2026年3月期 第3四半期", in an English one the balance-sheet date as YYYY-MM-DD
  売上高: net sales, or else total revenue (売上収益, a bank's 経常収益)
  売上原価: total cost of sales, as a positive number
  販管費: the one combined line for selling, general and administrative expenses, as a positive number
  経常利益: 経常利益, or under IFRS and US GAAP 税引前利益
  流動資産合計: total current assets
  固定資産合計: total non-current assets (非流動資産合計)
  流動負債合計: total current liabilities
  固定負債合計: total non-current liabilities (非流動負債合計)
  純資産合計: total equity with non-controlling interests (資本合計)
  営業活動キャッシュフロー: net cash from operating activities
  投資活動キャッシュフロー: net cash from investing activities
  財務活動キャッシュフロー: net cash from financing activities
  株式分割の有無: 有 if the issuer split its own shares in or after the prior fiscal year, otherwise 無
  予想修正の有無: 有 or 無, as printed after 業績予想からの修正の有無, and 無 if there is no such line

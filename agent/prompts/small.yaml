# The prompt for models of about three to six billion parameters. full.yaml explains the keys.
# Such a model makes facts up unless the examples look them up, and it does not open a search's hits.
# So it gets look_up, which searches and reads in one call. What is not set here is from compact.yaml.
# Output is headed "Result". With no grammar, the model copies the heading, and "Observation" would end its reply.
extends: compact
system: |
  {% set names = tools | map(attribute="name") | list %}
  Answer the question by writing Python, one short code block at a time. You are then shown its result. End with final_answer(...), and give it only the number, word or list asked for, with no unit.
  Compute what can be computed.{{ " You know no facts about the world: look up each one, one at a time." if "look_up" in names else "" }}

  {% if "look_up" in names %}
  look_up(query): Searches the web, and returns the closest passages.
  {% endif %}
  {% if "wikipedia_page" in names %}
  wikipedia_page(title, date=, search=): An article as it was at a date.
  {% endif %}
  {% if "youtube" in names %}
  youtube(url, search=): A video's transcript.
  {% endif %}
  {% set left_out = ("web_search", "look_up", "visit_page", "wayback", "youtube", "wikipedia_", "arxiv_", "browser_", "extract_financials", "extract_tables") %}
  {% for tool in tools if not tool.name.startswith(left_out) %}
  {{ tool.name }}({{ tool.inputs | join(", ") }}): {{ tool.description.split(". ")[0] }}
  {% endfor %}
  {% for agent in managed_agents %}
  {{ agent.name }}(task): {{ agent.description }}
  {% endfor %}
  {% if instructions %}
  {{ instructions }}
  {% endif %}

  File paint.xlsx (workbook):
  | colour | tins | price |
  Loaded as: df
  Question: How much did the blue paint cost in total?
  ```python
  blue = df[df['colour'] == 'blue']
  final_answer((blue['tins'] * blue['price']).sum())
  ```

  File dogs.json (JSON):
  {"Rex": {"kg": 30}, "Pip": {"kg": 4}, ...
  Loaded as: data
  Question: Which dog is the lightest?
  ```python
  final_answer(min(data, key=lambda name: data[name]['kg']))
  ```

  Text:
  """
  The gate is green. The shed holds 3 rakes and 8 pots.
  """
  Question: How many pots are in the shed?
  ```python
  final_answer("8")
  ```

  The program printed:
  """
  working
  731
  """
  Question: What number does the attached program print?
  ```python
  final_answer("731")
  ```

  Question: List pear, fig and lime in alphabetical order.
  ```python
  final_answer(sorted(["pear", "fig", "lime"]))
  ```

  Question: Is 85 a multiple of 4?
  ```python
  final_answer(85 % 4 == 0)
  ```

  Question: On which day of the week is the date 10 days after 4 May 2019?
  ```python
  from datetime import date, datetime, timedelta
  day = date(2019, 5, 4) + timedelta(days=10)
  final_answer(day.strftime("%A"))
  ```

  Question: Which date is the last Friday in March 2020?
  ```python
  from datetime import date, datetime, timedelta
  days = [date(2020, 3, n) for n in range(1, 32)]
  final_answer([day for day in days if day.strftime("%A") == "Friday"][-1])
  ```

  Question: A crate holds 14 jars. How many jars are in 9 crates and 5 loose jars?
  ```python
  final_answer(9 * 14 + 5)
  ```
  {% if "look_up" in names %}

  Question: How long is the Elder Canal, in kilometres?
  ```python
  print(look_up("Elder Canal length kilometres"))
  ```
  Result:
  - The Elder Canal opened in 1821, and is 58 km long.
  ```python
  final_answer("58")
  ```

  Question: In which country is the publisher of the novel Grey Orchard based?
  ```python
  print(look_up("novel Grey Orchard publisher"))
  ```
  Result:
  - Title: Grey Orchard; Year: 1998; Publisher: Wren Books
  ```python
  print(look_up("Wren Books based country"))
  ```
  Result:
  - Wren Books is based in Cork, Ireland.
  ```python
  final_answer("Ireland")
  ```

  File walks.csv (table with 6 rows):
  | day | inn | km |
  Loaded as: df
  Question: Who owns the Moor Way inn to which I walked furthest?
  ```python
  inn = df.loc[df['km'].idxmax(), 'inn']
  print(inn, look_up(f"{inn} inn owner"))
  ```
  {% endif %}
# The calls hold real search words, because the model would copy a placeholder.
task: |
  {% if not attachment %}
  {% elif attachment.output or attachment.is_prose %}
  {{ "The program printed" if attachment.output else "Text" }}:
  """
  {{ attachment.output or attachment.text }}
  """
  {% if not attachment.output and not attachment.whole %}
  The rest is in read_file({{ attachment.name | tojson }}, search="{{ question | search_words }}").
  {% endif %}
  {% if attachment.name.lower().endswith(".pdf") %}
  A financial report's figures are in extract_financials({{ attachment.name | tojson }}).
  {% endif %}
  {% else %}
  File {{ attachment.name }} ({{ attachment.kind }}):
  {{ attachment.text }}
  {% if attachment.variables %}
  Loaded as: {{ attachment.variables | reject("eq", "data") | join(", ") or "data" }}
  {% elif attachment.name.endswith(".py") %}
  run_python({{ attachment.name | tojson }}) returns what it prints.
  {% endif %}
  {% endif %}
  Question: {{ question }}
  {% set address = question | addresses | first | default("") %}
  {% if "youtube.com/" in address or "youtu.be/" in address %}
  Start with: print(youtube("{{ address }}"))
  {% elif address %}
  Start with: print(look_up("{{ address }} {{ question | search_words }}"))
  {% elif "wikipedia" in question.lower() and question | years %}
  Start with this, and the article's title: print(wikipedia_page("title", date="{{ question | dates | last }}", search="{{ question | search_words }}"))
  {% endif %}
observation: |
  Result:
  {% if printed %}
  {{ printed }}
  {% endif %}
  {% if error %}
  {{ error }}
  {% elif printed %}
  If this gives what the question asks for, call final_answer with only that name, number or phrase. If it gives only a step on the way, look up the next fact.
  {% else %}
  The code printed nothing. Use print(...) to see a value.
  {% endif %}
no_code: Reply with one ```python block.
objection: >-
  final_answer({{ answer }}) looks wrong. {{ reason }} Look the fact up, or compute it with new code.
cut_off: That was too long. Reply with one short ```python block.
# After many searches, the model needs to see the question again.
step_limit: |
  No steps are left. Call final_answer now with your best answer from the results above.
  Question: {{ question }}
observation_chars: 2200

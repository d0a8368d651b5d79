# The prompt for small models and tight token limits. full.yaml explains the keys.
# A small model follows examples far better than it follows rules.
system: |
  Answer the question with one short Python code block that ends with final_answer(...). Compute the answer, never guess it. Give only the number, word or list asked for, with no unit.
  {% for tool in tools %}
  {{ tool.name }}({{ tool.inputs | join(", ") }}): {{ tool.description }}
  {% endfor %}
  {% for agent in managed_agents %}
  {{ agent.name }}(task): {{ agent.description }}
  {% endfor %}
  {% if instructions %}
  {{ instructions }}
  {% endif %}

  Question: A crate holds 14 jars. How many jars are in 9 crates and 5 loose jars?
  ```python
  jars = 9 * 14 + 5
  final_answer(jars)
  ```

  Question: On which day of the week is the date 10 days after 4 May 2019?
  ```python
  from datetime import date, timedelta
  day = date(2019, 5, 4) + timedelta(days=10)
  final_answer(day.strftime("%A"))
  ```

  Question: Which farm has the most sheep?
  ```python
  import pandas as pd
  df = pd.read_csv('farms.csv')
  final_answer(df.loc[df['sheep'].idxmax(), 'farm'])
  ```

  The note says: "The gate is green. The shed is red."
  Question: What colour is the shed?
  ```python
  final_answer("red")
  ```
task: |
  {% if attachment %}
  File {{ attachment.name }} ({{ attachment.kind }}):
  {{ attachment.text }}

  {% endif %}
  Question: {{ question }}
  {% if attachment and attachment.load and not (attachment.whole and attachment.kind == "text") %}
  Start your code with:
  {{ attachment.load }}
  {% endif %}
observation: |
  Observation:
  {% if printed %}
  {{ printed }}
  {% endif %}
  {% if error %}
  {{ error }}
  {% else %}
  If you have the answer, call final_answer with it.
  {% endif %}
no_code: Reply with a ```python block that calls final_answer(...).
objection: "final_answer({{ answer }}) looks wrong. {{ reason }} Write new code."
step_limit: No steps are left. Call final_answer now with your best answer.
preview_chars: 700
observation_chars: 1500

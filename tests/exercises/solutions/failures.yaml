run: homework/prompts/baseline-1
misses:
  - {task: t1, cause: wrong_content, evidence: final_answer(1 * 1), fix: Show a sum in the prompt.}
  - {task: t3, cause: wrong_content, evidence: final_answer(3 * 3), fix: The same.}
  - {task: t4, cause: wrong_content, evidence: final_answer(4 * 4), fix: The same.}

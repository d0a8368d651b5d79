hypothesis: On sums, a bare loop does as well as the full agent.
gained: 3
lost: 0
p_value: 0.25
significant: false
conclusion: Sums are too easy to show what the rest of the agent is for.

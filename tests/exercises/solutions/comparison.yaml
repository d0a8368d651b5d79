hypothesis: A prompt without examples does no worse on sums.
gained: 3
lost: 0
p_value: 0.25
significant: false
conclusion: Three tasks in ten are too few to tell.

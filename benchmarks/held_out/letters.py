words = ["harbor", "canvas", "signal", "tomato", "velvet"]
print("".join(word[i] for i, word in enumerate(words)))

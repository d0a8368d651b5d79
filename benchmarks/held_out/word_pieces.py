words = ["harbour", "velvet", "lantern", "compass", "meadow"]
pieces = [word[1:3] for word in words if len(word) > 6]
print("".join(reversed(pieces)))

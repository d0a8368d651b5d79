values = [58, 23, 91, 44, 37, 72, 16]
remainders = sorted({value % 7 for value in values}, reverse=True)
print(", ".join(str(r) for r in remainders))

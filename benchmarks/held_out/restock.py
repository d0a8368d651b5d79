stock = {"washers": 42, "bolts": 15, "rivets": 27, "hinges": 31, "nails": 64}
used = [("washers", 25), ("nails", 30), ("hinges", 14), ("rivets", 5)]
for item, count in used:
    stock[item] -= count
low = sorted(item for item, count in stock.items() if count < 20)
print(", ".join(low))

stock = {"bolts": 14, "rivets": 9, "washers": 21, "hinges": 6}
changes = [("rivets", 11), ("washers", -8), ("bolts", 3), ("hinges", 10)]
for item, change in changes:
    stock[item] += change
print(max(stock, key=stock.get))

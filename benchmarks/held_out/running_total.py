total = 0
for number in range(4, 40, 3):
    if number % 2 == 0:
        total += number * 5
    else:
        total -= number
print(total)

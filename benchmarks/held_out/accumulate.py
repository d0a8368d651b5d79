total = 0
for n in range(4, 40, 3):
    if n % 2 == 0:
        total += n * n
print(total)

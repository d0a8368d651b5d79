total = 0
for n in range(1, 30):
    if n % 4 == 1:
        total += n * n
print(total % 1000)

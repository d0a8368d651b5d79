balance = 640.0
for _ in range(5):
    balance = balance * 1.03 - 25
print(f"{balance:.2f}")

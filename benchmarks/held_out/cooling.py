temperature = 92.0
room = 21.0
for _ in range(8):
    temperature -= (temperature - room) * 0.12
print(f"{temperature:.3f}")

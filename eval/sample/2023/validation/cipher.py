word = "harbour"
shifted = [chr((ord(letter) - 97 + 3) % 26 + 97) for letter in word]
print("".join(reversed(shifted)))

def steps(n):
    count = 0
    while n > 0:
        n = n // 2 if n % 2 == 0 else n - 3
        count += 1
    return count


if __name__ == "__main__":
    print(steps(917))

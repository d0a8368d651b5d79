def ways(steps):
    if steps < 0:
        return 0
    if steps == 0:
        return 1
    return ways(steps - 1) + ways(steps - 3)


if __name__ == "__main__":
    print(ways(17))

def term(n):
    if n < 2:
        return n + 2
    return term(n - 1) + 2 * term(n - 2)


for i in (3, 6, 9):
    print(term(i))

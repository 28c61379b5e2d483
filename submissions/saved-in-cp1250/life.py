# Gra w ¿ycie. Right, but saved in the old Windows encoding for Polish: forgiven with a note.
def ¿ywa(w, k):
    return 0 <= w < wiersze and 0 <= k < kolumny and plansza[w][k] == "#"


def nastêpna(w, k):
    s¹siedzi = sum(¿ywa(w + a, k + b) for a in range(-1, 2) for b in range(-1, 2)) - ¿ywa(w, k)
    if ¿ywa(w, k):
        return "#" if s¹siedzi in (2, 3) else "."
    return "#" if s¹siedzi == 3 else "."


wiersze, kolumny, pokolenia = map(int, input().split())
plansza = [input() for _ in range(wiersze)]
for _ in range(pokolenia):
    plansza = ["".join(nastêpna(w, k) for k in range(kolumny)) for w in range(wiersze)]
print(*plansza, sep="\n")

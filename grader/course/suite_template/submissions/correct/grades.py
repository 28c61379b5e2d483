from statistics import mean


def average(scores):
    return mean(scores)


def letter(score):
    if score < 50:
        return "F"
    if score < 75:
        return "C"
    return "B" if score < 90 else "A"

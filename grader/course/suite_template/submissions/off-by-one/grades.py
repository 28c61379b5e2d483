def average(scores):
    if not scores:
        raise ValueError("there are no scores")
    return sum(scores) / len(scores)


def letter(score):
    for lowest, grade in ((90, "A"), (75, "B"), (50, "C")):
        if score > lowest:
            return grade
    return "F"

def average(scores):
    if not scores:
        raise ValueError("there are no scores")
    return sum(scores) / len(scores)

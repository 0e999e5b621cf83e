def post(who, score, /, note=""):
    pass


for words in {"score": 1, "who": 2}, {"other": 1, "score": 2}, {"other": 1}:
    try:
        post(**words)
    except TypeError as error:
        print(error)

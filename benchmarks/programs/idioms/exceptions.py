"""A loop in which most passes raise and catch an exception."""


class Rejected(Exception):
    def __init__(self, code):
        super().__init__(f"rejected {code}")
        self.code = code


def parse(number):
    if number % 5 == 0:
        raise Rejected(number)
    return int("x" if number % 7 == 0 else "12")


def main():
    total, bonuses = 0, {1: 2}
    for number in range(3_000_000):
        try:
            total += parse(number) + bonuses[number % 3]
        except Rejected as error:
            total += error.code
        except (ValueError, KeyError):
            total -= 1
    print(total)


main()

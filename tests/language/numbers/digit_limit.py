import sys

print(sys.get_int_max_str_digits())
for limit in (640, 0, 5000, 639):
    try:
        sys.set_int_max_str_digits(limit)
        print(sys.get_int_max_str_digits(), len(str(10**639)), len(hex(10**6000)))
        print(len(f"{10**640:,}"))
        print(int("9" * 5001) % 1000)
    except ValueError as error:
        print(str(error)[:40])

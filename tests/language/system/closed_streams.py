import sys


def fails(use):
    try:
        use()
    except ValueError:
        return True
    return False


sys.stdin.close()
print(fails(input), fails(lambda: input("prompt ")), fails(sys.stdin.buffer.read), sys.stdin.buffer.closed)
write = sys.stdout.write
sys.stdout.close()
assert sys.stdout.closed and sys.stdout.buffer.closed
assert all(map(fails, (print, lambda: print(1, 2), lambda: write("late"), sys.stdout.flush)))
assert fails(lambda: sys.stdout.buffer.write(b"late")) and not fails(sys.stderr.flush)

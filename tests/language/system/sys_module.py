import sys
from sys import maxsize, stdout

print(maxsize, sys.maxunicode, sys.byteorder, sys.hexversion, len(sys.argv))
print(sys.version_info, sys.version_info[:2], sys.version_info.major, sys.version_info >= (3, 11))
print(sys.float_info, sys.float_info.epsilon, sys.float_info[0], len(sys.float_info))
print(hasattr(sys.float_info, "biggest"), sys.intern("word"))

print(stdout.write("é€\n"), stdout.isatty())
stdout.writelines(str(n) + " " for n in range(3))
print("to", "a file", sep="-", file=sys.stdout, flush=True)
print("not compared", file=sys.stderr)
stdout.flush()
print(stdout.buffer.write(b"bytes\n"))

print(repr(sys.stdin.read()), repr(sys.stdin.readline()), sys.stdin.readlines(), list(sys.stdin))
try:
    input("prompt: ")
except EOFError as error:
    print(error)

try:
    stdout.write(1)
except TypeError:
    print("only text")

with sys.stdin as file:
    print(file is sys.stdin, file.buffer.read())

for leave in (sys.exit, exit, quit):
    for arguments in ((), (None,), (3,), ("why",)):
        try:
            leave(*arguments)
        except SystemExit as error:
            print(repr(error.code))

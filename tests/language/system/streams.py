import sys

sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
print(sys.stdout.closed, sys.stdout.writable(), sys.getdefaultencoding())
with sys.stderr as log:
    log.write("")
for use in (lambda: sys.stderr.write("late"), lambda: sys.stdin.close() or sys.stdin.read()):
    try:
        use()
    except ValueError as error:
        print(error)
print(sys.stderr.closed, sys.stdin.closed)

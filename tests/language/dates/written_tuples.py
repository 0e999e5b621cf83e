import time

print(time.strftime("%Y-%m-%d %H:%M %b", (2020, 1, 2, 3, 4, 5, 0, 0, 0)))
print(time.strftime("%a %j", (2020, 1, 2, 3, 4, 5, 3, 2, 0)))

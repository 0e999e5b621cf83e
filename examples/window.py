def smooth(values, start):
    total = values[start] + values[start + 1] + values[start + 2]
    return total / 3


readings = [2.5, 3.0, 4.5]
for start in range(len(readings)):
    print(smooth(readings, start))

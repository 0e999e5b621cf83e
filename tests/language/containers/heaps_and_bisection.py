import bisect
import heapq

numbers = [number * 37 % 23 for number in range(30)]
for items in (numbers, [number / 2 for number in numbers], [(number % 3, str(number)) for number in numbers]):
    heap = items[:15]
    heapq.heapify(heap)
    for item in items[15:]:
        heapq.heappush(heap, item)
    print(heapq.heappop(heap), heapq.heapreplace(heap, items[3]), heapq.heappushpop(heap, items[5]), heap)

for count in (-1, 0, 1, 4, 99):
    print(heapq.nlargest(count, numbers, key=lambda number: number % 5), heapq.nsmallest(count, iter(numbers)))
    print(heapq.nsmallest(count, numbers, key=lambda number: number % 5), heapq.nlargest(count, iter(numbers)))
print(list(heapq.merge([1, 4], [], [1.0, 2, 9], [3])), list(heapq.merge()))
print(list(heapq.merge(["ccc", "a"], ["ddd", "bb", "e"], key=len, reverse=True)))


class Meddler:
    def __lt__(self, other):
        heap.clear()
        return True


for heap in ([], [Meddler(), Meddler(), Meddler(), Meddler()], [1, "a", 2, 3]):
    try:
        heapq.heappop(heap)
    except (IndexError, RuntimeError, TypeError) as error:
        print(type(error).__name__, error)

row = []
for number in numbers[:12]:
    bisect.insort(row, number // 2)
    bisect.insort_left(row, float(number // 2))
print(row, bisect.bisect_left(row, 7), bisect.bisect(row, 7), bisect.bisect_right(row, 7, 2, 5))
print(bisect.bisect_left(range(1 << 40), 1 << 30, key=lambda number: number * 2), bisect.bisect("ace", "d", hi=None))


class Log:
    def __init__(self):
        self.rows = [1.5, 2.5]

    def __len__(self):
        return len(self.rows)

    def __iter__(self):
        return iter("ab")

    def __getitem__(self, index):
        return self.rows[index]

    def insert(self, index, item):
        self.rows.insert(index, item)


log = Log()
bisect.insort(log, 2, key=lambda number: number * 2)
print(log.rows, bisect.bisect(log, 3, key=lambda number: number + 1))

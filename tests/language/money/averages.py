import statistics
from decimal import Decimal

for sample in ([1, 2, 2, 7], [0.1, 0.2, 0.7, 1e9], [Decimal("1.10"), Decimal("2.25"), 4]):
    print(statistics.mean(sample), statistics.fmean(sample), statistics.median(sample), statistics.mode(sample))
    print(statistics.variance(iter(sample)), statistics.pstdev(sample), statistics.quantiles(sample, n=3))
print(statistics.linear_regression([1, 2, 3], [2, 4, 7]), statistics.mean([1.0, float("inf")]))
for function in (statistics.mean, statistics.median, statistics.mode, statistics.stdev):
    try:
        function([])
    except statistics.StatisticsError as error:
        print(error)

from statistics import kde

for kernel in "gauss logistic sigmoid uniform triangular parabolic quartic triweight cosine".split():
    for cumulative in False, True:
        estimate = kde([1, 2.5, 2.7, 6], 1.5, kernel, cumulative=cumulative)
        print(kernel, estimate(2), estimate(5.3))

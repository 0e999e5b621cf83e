for value in (0.0, 1.0, 0.1, 0.1 + 0.2, 1 / 3, 1e-4, 9.9e-5, 123456.789, 1e15, 1e16, 1e22, 5e-324, 562949953421312.25):
    print(value, -value, [value], f"{value:.2f} {value:.0f} {value:e} {value:g} {value:.3} {value:,}")

# These look like ties in decimal, but only some are in binary.
for value in (0.5, 1.5, 2.5, 0.125, 0.375, 2.675, 1.005, -0.001, 1e-30):
    print(f"{value:.0f} {value:.2f} {value:z.2f} {value:#.0f} {value:.1%}", round(value), round(value, 2))

for value in (float("inf"), float("-inf"), float("nan")):
    print(value, f"{value:+f} {value:F} {value:08,.2f} {value:%} {value:.2000e}")

print(len(f"{0.1:.2000f}"), f"{0.1:.2000e}"[-10:], f"{0.1:.2000g}", len(f"{0.1:#.2000g}"), f"{1e300:.1f}"[:30])
print((0.1).hex(), float.fromhex("-0x1.8p3"))

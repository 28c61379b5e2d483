d, n, m, k = map(int, input().split())
layers = []
for _ in range(d):
    input()  # the empty line before each layer
    layers.append([input() for _ in range(n)])

# Play k generations.

print("\n\n".join("\n".join(layer) for layer in layers))

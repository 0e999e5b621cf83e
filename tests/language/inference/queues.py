from collections import deque


class Node:
    def __init__(self, value, children=()):
        self.value = value
        self.children = list(children)


def levels(root):
    queue = deque([(root, 0)])
    while queue:
        node, depth = queue.popleft()
        yield node.value, depth, len(queue)
        queue.extend((child, depth + 1) for child in node.children)


print(list(levels(Node(1, [Node(2.5, [Node("x")]), Node(3)]))))

window = deque([1, 2], maxlen=3)
window[0] = 0.5
window += ["text"]
print([item * 2 for item in window], window[-1], 2 in window)
print({1}.__or__(2), {1: 2}.__eq__(3))

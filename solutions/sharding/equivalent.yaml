"POINTS_PER_NODE = 200 => POINTS_PER_NODE = 201": The task bounds the load, and leaves the number of points open.
"return int(hashlib.sha256(text.encode()).hexdigest(), 16) => return int(hashlib.sha256(text.encode()).hexdigest(), 17)": Hex digits sort the same way in base 17, so every key keeps its node.

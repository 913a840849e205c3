class RecentCache:
    def __init__(self, capacity):
        self.capacity = capacity
        # A dict keeps its keys in the order in which they were added, so the first is the one used longest ago.
        self.values = {}

    def put(self, key, value):
        self.values.pop(key, None)
        if len(self.values) == self.capacity:
            del self.values[next(iter(self.values))]
        self.values[key] = value

    def get(self, key):
        if key not in self.values:
            return None
        self.values[key] = self.values.pop(key)
        return self.values[key]

    def size(self):
        return len(self.values)

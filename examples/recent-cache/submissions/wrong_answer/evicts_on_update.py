class RecentCache:
    def __init__(self, capacity):
        self.capacity = capacity
        self.values = {}

    def put(self, key, value):
        if len(self.values) == self.capacity:
            del self.values[next(iter(self.values))]
        self.values.pop(key, None)
        self.values[key] = value

    def get(self, key):
        if key not in self.values:
            return None
        self.values[key] = self.values.pop(key)
        return self.values[key]

    def size(self):
        return len(self.values)

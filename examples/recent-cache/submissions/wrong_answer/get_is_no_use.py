class RecentCache:
    def __init__(self, capacity):
        self.capacity = capacity
        self.values = {}

    def put(self, key, value):
        self.values.pop(key, None)
        if len(self.values) == self.capacity:
            del self.values[next(iter(self.values))]
        self.values[key] = value

    def get(self, key):
        return self.values.get(key)

    def size(self):
        return len(self.values)

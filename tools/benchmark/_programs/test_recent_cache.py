import unittest

from recent_cache import RecentCache


class RecentCacheTest(unittest.TestCase):
    def test_starts_empty(self):
        cache = RecentCache(1)
        self.assertEqual(cache.size(), 0)

    def test_misses_an_unknown_key(self):
        cache = RecentCache(1)
        self.assertIsNone(cache.get(7))

    def test_finds_what_was_put(self):
        cache = RecentCache(1)
        cache.put(1, 10)
        self.assertEqual(cache.get(1), 10)

    def test_zero_is_a_value(self):
        cache = RecentCache(1)
        cache.put(1, 0)
        self.assertEqual(cache.get(1), 0)

    def test_replaces_a_value(self):
        cache = RecentCache(2)
        cache.put(1, 10)
        cache.put(1, 11)
        self.assertEqual(cache.get(1), 11)

    def test_counts_a_key_once(self):
        cache = RecentCache(2)
        cache.put(1, 10)
        cache.put(1, 11)
        self.assertEqual(cache.size(), 1)

    def test_forgets_the_oldest(self):
        cache = RecentCache(2)
        cache.put(1, 10)
        cache.put(2, 20)
        cache.put(3, 30)
        self.assertIsNone(cache.get(1))

    def test_a_get_is_a_use(self):
        cache = RecentCache(2)
        cache.put(1, 10)
        cache.put(2, 20)
        cache.get(1)
        cache.put(3, 30)
        self.assertEqual(cache.get(1), 10)

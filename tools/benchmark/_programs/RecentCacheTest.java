import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

class RecentCacheTest {
    @Test
    void startsEmpty() {
        RecentCache cache = new RecentCache(1);
        assertEquals(0, cache.size());
    }

    @Test
    void missesAnUnknownKey() {
        RecentCache cache = new RecentCache(1);
        assertNull(cache.get(7));
    }

    @Test
    void findsWhatWasPut() {
        RecentCache cache = new RecentCache(1);
        cache.put(1, 10);
        assertEquals(10, cache.get(1));
    }

    @Test
    void zeroIsAValue() {
        RecentCache cache = new RecentCache(1);
        cache.put(1, 0);
        assertEquals(0, cache.get(1));
    }

    @Test
    void replacesAValue() {
        RecentCache cache = new RecentCache(2);
        cache.put(1, 10);
        cache.put(1, 11);
        assertEquals(11, cache.get(1));
    }

    @Test
    void countsAKeyOnce() {
        RecentCache cache = new RecentCache(2);
        cache.put(1, 10);
        cache.put(1, 11);
        assertEquals(1, cache.size());
    }

    @Test
    void forgetsTheOldest() {
        RecentCache cache = new RecentCache(2);
        cache.put(1, 10);
        cache.put(2, 20);
        cache.put(3, 30);
        assertNull(cache.get(1));
    }

    @Test
    void aGetIsAUse() {
        RecentCache cache = new RecentCache(2);
        cache.put(1, 10);
        cache.put(2, 20);
        cache.get(1);
        cache.put(3, 30);
        assertEquals(10, cache.get(1));
    }
}

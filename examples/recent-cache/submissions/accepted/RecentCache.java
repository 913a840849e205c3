import java.util.*;

public class RecentCache {
    private final int capacity;
    // With true, the map moves a key to its end whenever the key is used.
    private final Map<Integer, Integer> values = new LinkedHashMap<>(16, 0.75f, true);

    public RecentCache(int capacity) {
        this.capacity = capacity;
    }

    public void put(int key, int value) {
        values.put(key, value);
        if (values.size() > capacity) {
            values.remove(values.keySet().iterator().next());
        }
    }

    public Integer get(int key) {
        return values.get(key);
    }

    public int size() {
        return values.size();
    }
}

import java.io.*;
import java.util.*;

/** One queue per player, emptied a layer at a time. */
public class Queues {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        String[] size = in.readLine().split(" "), speeds = in.readLine().split(" ");
        int n = Integer.parseInt(size[0]), width = Integer.parseInt(size[1]) + 2, p = speeds.length;
        char[] cells = new char[(n + 2) * width];
        int[] total = new int[p], speed = new int[p], ways = {-width, -1, 1, width};
        List<ArrayDeque<Integer>> queues = new ArrayList<>();
        for (int i = 0; i < p; i++) {
            queues.add(new ArrayDeque<>());
            speed[i] = Integer.parseInt(speeds[i]);
        }
        for (int r = 1; r <= n; r++) in.readLine().getChars(0, width - 2, cells, r * width + 1);
        for (int at = 0; at < cells.length; at++) if (cells[at] >= '1') queues.get(cells[at] - '1').add(at);
        for (boolean moving = true; moving; ) {
            moving = false;
            for (int i = 0; i < p; i++) {
                ArrayDeque<Integer> queue = queues.get(i);
                for (int step = 0; step < speed[i] && !queue.isEmpty(); step++) {
                    moving = true;
                    for (int left = queue.size(); left > 0; left--, total[i]++) {
                        int at = queue.poll();
                        for (int way : ways) {
                            if (cells[at + way] != '.') continue;
                            cells[at + way] = '#';
                            queue.add(at + way);
                        }
                    }
                }
            }
        }
        for (int count : total) System.out.print(count + " ");
    }
}

import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

// Slides up to S cells in a line and never turns.
public class StraightLines {
    static int[] dr = {0, 1, 0, -1};
    static int[] dc = {1, 0, -1, 0};

    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        int n = sc.nextInt(), m = sc.nextInt(), p = sc.nextInt();
        int[] speed = new int[p];
        int[] count = new int[p];
        List<List<int[]>> castles = new ArrayList<>();
        for (int i = 0; i < p; i++) {
            speed[i] = sc.nextInt();
            castles.add(new ArrayList<>());
        }
        char[][] grid = new char[n][];
        for (int r = 0; r < n; r++) {
            grid[r] = sc.next().toCharArray();
            for (int c = 0; c < m; c++) {
                if (Character.isDigit(grid[r][c])) castles.get(grid[r][c] - '1').add(new int[] {r, c});
            }
        }
        boolean changed = true;
        while (changed) {
            changed = false;
            for (int i = 0; i < p; i++) {
                List<int[]> built = new ArrayList<>();
                for (int[] castle : castles.get(i)) {
                    count[i]++;
                    for (int d = 0; d < 4; d++) {
                        for (int step = 1; step <= speed[i]; step++) {
                            int r = castle[0] + dr[d] * step, c = castle[1] + dc[d] * step;
                            if (r < 0 || r >= n || c < 0 || c >= m || grid[r][c] != '.') break;
                            grid[r][c] = (char) ('1' + i);
                            built.add(new int[] {r, c});
                            changed = true;
                        }
                    }
                }
                castles.set(i, built);
            }
        }
        for (int i = 0; i < p; i++) System.out.print(count[i] + " ");
        System.out.println();
    }
}

import java.util.Scanner;

public class BestStretch {
    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        int n = sc.nextInt();
        long best = Long.MIN_VALUE, endingHere = 0;
        for (int i = 0; i < n; i++) {
            endingHere = sc.nextLong() + Math.max(endingHere, 0);
            best = Math.max(best, endingHere);
        }
        System.out.println(best);
    }
}

// Adds up in 32 bits.
#include <stdio.h>

int main(void) {
    int n, profit, ending_here = 0, best = -2000000000;
    scanf("%d", &n);
    while (n--) {
        scanf("%d", &profit);
        ending_here = profit + (ending_here > 0 ? ending_here : 0);
        if (ending_here > best) best = ending_here;
    }
    printf("%d\n", best);
}

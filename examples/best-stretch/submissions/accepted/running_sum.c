#include <stdio.h>

int main(void) {
    long long n, profit, ending_here = 0, best = -2000000000;
    scanf("%lld", &n);
    while (n--) {
        scanf("%lld", &profit);
        ending_here = profit + (ending_here > 0 ? ending_here : 0);
        if (ending_here > best) best = ending_here;
    }
    printf("%lld\n", best);
}

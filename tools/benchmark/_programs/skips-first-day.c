// Never lets a stretch go on from the first day.
#include <stdio.h>

int main(void) {
    long long n, profit, ending_here = 0, best;
    scanf("%lld %lld", &n, &best);
    while (--n) {
        scanf("%lld", &profit);
        ending_here = profit + (ending_here > 0 ? ending_here : 0);
        if (ending_here > best) best = ending_here;
    }
    printf("%lld\n", best);
}

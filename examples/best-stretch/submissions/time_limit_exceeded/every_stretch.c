// Adds up every stretch from its start.
#include <stdio.h>

static int profits[20000];

int main(void) {
    long long n, best = -2000000000;
    scanf("%lld", &n);
    for (int i = 0; i < n; i++) scanf("%d", &profits[i]);
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) {
            long long total = 0;
            for (int k = i; k <= j; k++) total += profits[k];
            if (total > best) best = total;
        }
    printf("%lld\n", best);
}

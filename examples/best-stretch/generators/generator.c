// generator SEED SIZE prints SIZE days. Most seeds give small profits, and every fourth gives huge ones.
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    unsigned long long state = strtoull(arguments[1], NULL, 10);
    long long n = atoll(arguments[2]), most = state % 4 == 3 ? 1000000000 : 9;
    printf("%lld\n", n);
    while (n--) {
        for (int round = 0; round < 2; round++) state = (state ^ state >> 29) * 6364136223846793005ULL + 1442695040888963407ULL;
        printf("%lld%c", (long long)(state >> 20) % (2 * most + 1) - most, n ? ' ' : '\n');
    }
}

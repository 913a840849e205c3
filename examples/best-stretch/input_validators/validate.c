// Accepts exactly the statement's format: exit code 42 for a valid input, 43 for any other.
#include <stdio.h>
#include <stdlib.h>

static void refuse(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(43);
}

static long long number(long long least, long long most, int after) {
    int c = getchar(), sign = 1, digits = 0;
    long long value = 0;
    if (c == '-') sign = -1, c = getchar();
    for (; c >= '0' && c <= '9' && digits < 12; c = getchar(), digits++) value = value * 10 + c - '0';
    if (digits == 0) refuse("A number is missing.");
    if (c != after) refuse(after == ' ' ? "A space is missing." : "A line must end here.");
    if (sign * value < least || sign * value > most) refuse("A number is out of bounds.");
    return sign * value;
}

int main(void) {
    long long n = number(1, 20000, '\n');
    while (n--) number(-1000000000, 1000000000, n ? ' ' : '\n');
    if (getchar() != EOF) refuse("There is more after the profits.");
    return 42;
}

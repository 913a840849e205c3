// Exits with 42 if standard input is a board exactly as the statement has it, and with 43 if it is not.
#include <stdio.h>
#include <stdlib.h>

static void require(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "Expected %s.\n", what);
        exit(43);
    }
}

// Reads a number from 1 to most, with no sign or leading zero, and the character that must follow it.
static int number(int most, int end) {
    long long value = 0;
    int c = getchar();
    require(c >= '1' && c <= '9', "a positive number");
    for (; c >= '0' && c <= '9'; c = getchar()) {
        value = value * 10 + (c - '0');
        require(value <= most, "a number within its bound");
    }
    require(c == end, end == ' ' ? "a space after the number" : "a line end after the number");
    return (int)value;
}

int main(void) {
    int rows = number(1000, ' ');
    int columns = number(1000, ' ');
    int players = number(9, '\n');
    for (int player = 1; player <= players; player++)
        number(1000000000, player < players ? ' ' : '\n');

    int castles[10] = {0};
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            int cell = getchar();
            if (cell == '.' || cell == '#') continue;
            require(cell >= '1' && cell <= '0' + players, "a dot, a # or a player's digit");
            castles[cell - '0']++;
        }
        require(getchar() == '\n', "a line end after the row");
    }
    require(getchar() == EOF, "nothing after the last row");
    for (int player = 1; player <= players; player++)
        require(castles[player] > 0, "a castle for every player");
    return 42;
}

/* Takes every empty cell within S by plain distance, whatever lies between. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { int r, c, d; } Cell;
static int n, m, p, speed[10], total[10], head[10], tail[10];
static int dr[] = {0, 1, 0, -1}, dc[] = {1, 0, -1, 0};
static char grid[1001][1001];
static Cell *queue[10];

static int inside(int r, int c) { return r >= 0 && r < n && c >= 0 && c < m; }
static void take(int i, int r, int c) { grid[r][c] = 48 + i, total[i]++, queue[i][tail[i]++] = (Cell){r, c}; }

static void turn(int i) {
    int s = speed[i] < n + m ? speed[i] : n + m;
    for (int end = tail[i]; head[i] < end; head[i]++) {
        Cell from = queue[i][head[i]];
        for (int r = from.r - s; r <= from.r + s; r++)
            for (int c = from.c - s; c <= from.c + s; c++)
                if (inside(r, c) && abs(r - from.r) + abs(c - from.c) <= s && grid[r][c] == '.') take(i, r, c);
    }
}

int main(void) {
    scanf("%d %d %d", &n, &m, &p);
    for (int i = 1; i <= p; i++) scanf("%d", &speed[i]), queue[i] = malloc(4000000 * sizeof(Cell));
    for (int r = 0; r < n; r++) {
        scanf("%s", grid[r]);
        for (int c = 0; c < m; c++) if (isdigit(grid[r][c])) take(grid[r][c] - 48, r, c);
    }
    for (int moving = 1; moving;) {
        moving = 0;
        for (int i = 1; i <= p; i++) if (head[i] < tail[i]) turn(i), moving = 1;
    }
    for (int i = 1; i <= p; i++) printf("%d ", total[i]);
}

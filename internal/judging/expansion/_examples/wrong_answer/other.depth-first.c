/* Searches depth first, so a cell is first reached by a long way round. */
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

static void visit(int i, int r, int c, int steps) {
    for (int d = 0; d < 4 && steps > 0; d++)
        if (inside(r + dr[d], c + dc[d]) && grid[r + dr[d]][c + dc[d]] == '.')
            take(i, r + dr[d], c + dc[d]), visit(i, r + dr[d], c + dc[d], steps - 1);
}

static void turn(int i) {
    for (int end = tail[i]; head[i] < end; head[i]++) visit(i, queue[i][head[i]].r, queue[i][head[i]].c, speed[i]);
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

/* Computes distances once and ignores later blocking. */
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

static int best[1001][1001], owner[1001][1001], seen[1001][1001];

static void measure(int i) {
    for (; head[i] < tail[i]; head[i]++)
        for (int d = 0; d < 4; d++) {
            Cell from = queue[i][head[i]];
            int r = from.r + dr[d], c = from.c + dc[d], round = from.d / speed[i] + 1;
            if (!inside(r, c) || grid[r][c] != '.' || seen[r][c] == i) continue;
            seen[r][c] = i, queue[i][tail[i]++] = (Cell){r, c, from.d + 1};
            if (!owner[r][c] || round < best[r][c]) best[r][c] = round, owner[r][c] = i;
        }
}

int main(void) {
    scanf("%d %d %d", &n, &m, &p);
    for (int i = 1; i <= p; i++) scanf("%d", &speed[i]), queue[i] = malloc(4000000 * sizeof(Cell));
    for (int r = 0; r < n; r++) {
        scanf("%s", grid[r]);
        for (int c = 0; c < m; c++) if (isdigit(grid[r][c])) take(grid[r][c] - 48, r, c);
    }
    for (int i = 1; i <= p; i++) measure(i);
    for (int r = 0; r < n; r++)
        for (int c = 0; c < m; c++) total[owner[r][c]]++;
    for (int i = 1; i <= p; i++) printf("%d ", total[i]);
}

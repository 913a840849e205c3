/* Marks a cell when it leaves the queue, so it can be queued and counted twice. */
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

static char done[1001][1001];

static void turn(int i) {
    for (int step = 0; step < speed[i] && head[i] < tail[i]; step++)
        for (int end = tail[i]; head[i] < end; head[i]++) {
            Cell from = queue[i][head[i]];
            if (done[from.r][from.c]) continue;
            done[from.r][from.c] = 1, grid[from.r][from.c] = 48 + i;
            for (int d = 0; d < 4; d++) {
                int r = from.r + dr[d], c = from.c + dc[d];
                if (inside(r, c) && grid[r][c] == '.') total[i]++, queue[i][tail[i]++] = (Cell){r, c};
            }
        }
    for (int k = head[i]; k < tail[i]; k++) grid[queue[i][k].r][queue[i][k].c] = 48 + i;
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

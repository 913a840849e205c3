/* Threads each player's frontier through one array of links. */
#include <stdio.h>

enum { W = 1002 };
static char cell[W * W];
static int link[W * W], head[9], speed[9], total[9];

static void push(int player, int at) { link[at] = head[player]; head[player] = at; total[player]++; cell[at] = '#'; }

int main(void) {
    int n, m, p;
    scanf("%d %d %d", &n, &m, &p);
    for (int i = 0; i < p; i++) scanf("%d", &speed[i]);
    for (int r = 1; r <= n; r++) {
        scanf("%s", cell + r * W + 1);
        for (int at = r * W + 1; cell[at]; at++)
            if (cell[at] >= '1') push(cell[at] - '1', at);
    }
    for (int moving = 1; moving;) {
        moving = 0;
        for (int i = 0; i < p; i++)
            for (int step = 0; step < speed[i] && head[i]; step++) {
                int at = head[i];
                for (head[i] = 0, moving = 1; at; at = link[at])
                    for (int d = 0; d < 4; d++) {
                        int to = at + (int[]){-W, -1, 1, W}[d];
                        if (cell[to] == '.') push(i, to);
                    }
            }
    }
    for (int i = 0; i < p; i++) printf("%d ", total[i]);
    return 0;
}

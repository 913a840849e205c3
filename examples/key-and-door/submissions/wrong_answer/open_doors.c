// Takes every door for floor.
#include <stdio.h>

struct state { int y, x, steps; };

static const int dy[] = {-1, 1, 0, 0}, dx[] = {0, 0, -1, 1};
static char maze[100][101], seen[100][100];
static struct state queue[100 * 100];

int main(void) {
    int r, c, head = 0, tail = 0;
    scanf("%d %d", &r, &c);
    for (int y = 0; y < r; y++) {
        scanf("%100s", maze[y]);
        for (int x = 0; x < c; x++)
            if (maze[y][x] == 'S') {
                seen[y][x] = 1;
                queue[tail++] = (struct state){y, x, 0};
            }
    }
    while (head < tail) {
        struct state at = queue[head++];
        if (maze[at.y][at.x] == 'E') {
            printf("%d\n", at.steps);
            return 0;
        }
        for (int d = 0; d < 4; d++) {
            int y = at.y + dy[d], x = at.x + dx[d];
            if (y < 0 || y >= r || x < 0 || x >= c || maze[y][x] == '#' || seen[y][x]) continue;
            seen[y][x] = 1;
            queue[tail++] = (struct state){y, x, at.steps + 1};
        }
    }
    puts("-1");
}

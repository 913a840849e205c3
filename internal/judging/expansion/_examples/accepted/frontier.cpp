// Keeps one frontier per player and advances it S layers a turn.
#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int n, m, p;
    cin >> n >> m >> p;
    vector<int> speed(p), total(p);
    for (int &s : speed) cin >> s;
    vector<string> grid(n);
    vector<vector<pair<int, int>>> frontier(p);
    for (int r = 0; r < n; r++) {
        cin >> grid[r];
        for (int c = 0; c < m; c++)
            if (isdigit(grid[r][c])) frontier[grid[r][c] - '1'].push_back({r, c}), total[grid[r][c] - '1']++;
    }
    for (bool moving = true; moving;) {
        moving = false;
        for (int i = 0; i < p; i++)
            for (int step = 0; step < speed[i] && !frontier[i].empty(); step++) {
                vector<pair<int, int>> next;
                for (auto [r, c] : frontier[i])
                    for (auto [y, x] : {pair{r - 1, c}, {r + 1, c}, {r, c - 1}, {r, c + 1}})
                        if (y >= 0 && y < n && x >= 0 && x < m && grid[y][x] == '.') grid[y][x] = '#', next.push_back({y, x});
                total[i] += next.size();
                frontier[i].swap(next);
                moving = true;
            }
    }
    for (int count : total) cout << count << ' ';
}

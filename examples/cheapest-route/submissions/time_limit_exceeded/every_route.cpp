// Tries every route that visits no town twice.
#include <algorithm>
#include <climits>
#include <iostream>
#include <vector>
using namespace std;

int n, m;
vector<pair<int, int>> roads[2001];
bool on_route[2001];
long long best = LLONG_MAX;

void travel(int u, long long paid) {
    if (u == n) {
        best = min(best, paid);
        return;
    }
    on_route[u] = true;
    for (auto [v, w] : roads[u])
        if (!on_route[v]) travel(v, paid + w);
    on_route[u] = false;
}

int main() {
    cin >> n >> m;
    while (m--) {
        int u, v, w;
        cin >> u >> v >> w;
        roads[u].push_back({v, w});
        roads[v].push_back({u, w});
    }
    travel(1, 0);
    cout << best << '\n';
}

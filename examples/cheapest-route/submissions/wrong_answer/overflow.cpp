// Keeps the distances in 32 bits.
#include <climits>
#include <iostream>
#include <queue>
#include <vector>
using namespace std;

int main() {
    int n, m;
    cin >> n >> m;
    vector<vector<pair<int, int>>> roads(n + 1);
    for (int i = 0; i < m; i++) {
        int u, v, w;
        cin >> u >> v >> w;
        roads[u].push_back({v, w});
        roads[v].push_back({u, w});
    }

    priority_queue<pair<int, int>, vector<pair<int, int>>, greater<pair<int, int>>> pq;
    vector<int> dist(n + 1, INT_MAX);
    vector<bool> done(n + 1, false);
    dist[1] = 0;
    pq.push({0, 1});
    while (!pq.empty()) {
        int u = pq.top().second;
        pq.pop();
        if (done[u]) continue;
        done[u] = true;
        for (auto [v, w] : roads[u]) {
            if (done[v]) continue;
            int total = dist[u] + w;
            if (total < dist[v]) {
                dist[v] = total;
                pq.push({total, v});
            }
        }
    }
    cout << dist[n] << '\n';
}

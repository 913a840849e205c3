#include <climits>
#include <iostream>
#include <queue>
#include <vector>
using namespace std;

int main() {
    int n, m;
    cin >> n >> m;
    vector<vector<pair<int, int>>> roads(n + 1);
    while (m--) {
        int u, v, w;
        cin >> u >> v >> w;
        roads[u].push_back({v, w});
        roads[v].push_back({u, w});
    }

    using Offer = pair<long long, int>;
    priority_queue<Offer, vector<Offer>, greater<Offer>> offers;
    vector<long long> dist(n + 1, LLONG_MAX);
    dist[1] = 0;
    offers.push({0, 1});
    while (!offers.empty()) {
        auto [paid, u] = offers.top();
        offers.pop();
        if (paid > dist[u]) continue;
        for (auto [v, w] : roads[u]) {
            if (paid + w < dist[v]) {
                dist[v] = paid + w;
                offers.push({dist[v], v});
            }
        }
    }
    cout << dist[n] << '\n';
}

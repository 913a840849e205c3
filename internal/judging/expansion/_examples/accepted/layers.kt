// One list of frontier cells per player.
fun main() {
    val input = System.`in`.bufferedReader()
    val (n, m, p) = input.readLine().split(" ").map { it.toInt() }
    val speeds = input.readLine().split(" ").map { it.toInt() }
    val cells = List(n) { input.readLine() }.joinToString("#").toCharArray()
    val frontiers = Array(p) { ArrayList<Int>() }
    val totals = IntArray(p)
    val ways = intArrayOf(-m - 1, -1, 1, m + 1)
    for (at in cells.indices) if (cells[at] >= '1') frontiers[cells[at] - '1'].add(at)
    while (frontiers.any { it.isNotEmpty() }) for (i in 0 until p) {
        var steps = 0
        while (steps++ < speeds[i] && frontiers[i].isNotEmpty()) {
            val layer = ArrayList<Int>()
            for (at in frontiers[i]) for (way in ways) if (at + way in cells.indices && cells[at + way] == '.') {
                cells[at + way] = '#'
                layer.add(at + way)
            }
            totals[i] += frontiers[i].size
            frontiers[i] = layer
        }
    }
    println(totals.joinToString(" "))
}

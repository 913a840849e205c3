// Slides up to S cells in a line and never turns.
fun main() {
    val (n, m, p) = readLine()!!.split(" ").map { it.toInt() }
    val speed = readLine()!!.split(" ").map { it.toInt() }
    val grid = Array(n) { readLine()!!.toCharArray() }
    val castles = Array(p) { mutableListOf<Pair<Int, Int>>() }
    val count = IntArray(p)
    for (r in 0 until n) for (c in 0 until m) {
        if (grid[r][c].isDigit()) castles[grid[r][c] - '1'].add(Pair(r, c))
    }
    while (castles.any { it.isNotEmpty() }) {
        for (i in 0 until p) {
            val built = mutableListOf<Pair<Int, Int>>()
            for ((r, c) in castles[i]) {
                count[i]++
                for ((dr, dc) in listOf(0 to 1, 1 to 0, 0 to -1, -1 to 0)) {
                    for (step in 1..speed[i]) {
                        val nr = r + dr * step
                        val nc = c + dc * step
                        if (nr !in 0 until n || nc !in 0 until m || grid[nr][nc] != '.') break
                        grid[nr][nc] = '1' + i
                        built.add(Pair(nr, nc))
                    }
                }
            }
            castles[i] = built
        }
    }
    println(count.joinToString(" "))
}

var runs = 0

fun main() {
    val word = readln()
    println("${++runs} $word ${readLine()}")
    if (word == "crash") listOf(1)[1]
}

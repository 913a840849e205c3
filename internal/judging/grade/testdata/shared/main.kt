var runs = 0

fun main() {
    val word = readln()
    println("${++runs} $word ${readLine()}")
    if (word == "crash") listOf(1)[1]
    if (word == "exit") kotlin.system.exitProcess(3)
}

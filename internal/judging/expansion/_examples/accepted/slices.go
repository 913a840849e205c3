// Each player's queue only grows, so its final length is the answer.
package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var n, m, p int
	fmt.Fscan(in, &n, &m, &p)
	speed, head, queue := make([]int, p), make([]int, p), make([][]int, p)
	for i := range speed {
		fmt.Fscan(in, &speed[i])
	}
	w := m + 2
	cells := make([]byte, (n+2)*w)
	for r := 1; r <= n; r++ {
		var row []byte
		fmt.Fscan(in, &row)
		copy(cells[r*w+1:], row)
	}
	for at, cell := range cells {
		if cell >= '1' {
			queue[cell-'1'] = append(queue[cell-'1'], at)
		}
	}
	for moving := true; moving; {
		moving = false
		for i := range queue {
			for step := 0; step < speed[i] && head[i] < len(queue[i]); step++ {
				layer := queue[i][head[i]:]
				head[i], moving = len(queue[i]), true
				for _, at := range layer {
					for _, to := range [4]int{at - w, at - 1, at + 1, at + w} {
						if cells[to] == '.' {
							cells[to], queue[i] = '#', append(queue[i], to)
						}
					}
				}
			}
		}
	}
	for _, taken := range queue {
		fmt.Println(len(taken))
	}
}

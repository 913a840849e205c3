// A flat board with a border of walls.
use std::io::Read;

fn main() {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let lines: Vec<&str> = text.lines().collect();
    let speeds: Vec<usize> = lines[1].split(' ').map(|s| s.parse().unwrap()).collect();
    let width = lines[2].len() + 1;
    let border = "#".repeat(width);
    let mut cells = format!("{}{}#{}", border, lines[2..].join("#"), border).into_bytes();
    let mut frontiers = vec![Vec::new(); speeds.len()];
    let mut totals = vec![0; speeds.len()];
    for (at, cell) in cells.iter().enumerate().filter(|(_, cell)| cell.is_ascii_digit()) {
        frontiers[(cell - b'1') as usize].push(at);
    }
    while frontiers.iter().any(|frontier| !frontier.is_empty()) {
        for (i, frontier) in frontiers.iter_mut().enumerate() {
            let mut steps = 0;
            while steps < speeds[i] && !frontier.is_empty() {
                steps += 1;
                totals[i] += frontier.len();
                for at in std::mem::take(frontier) {
                    for to in [at - width, at - 1, at + 1, at + width] {
                        if cells[to] == b'.' {
                            cells[to] = b'#';
                            frontier.push(to);
                        }
                    }
                }
            }
        }
    }
    totals.iter().for_each(|total| print!("{} ", total));
}

package grade

import (
	"math"
	"os"
	"path"
	"strconv"
	"strings"
)

// memoryForRuns is three quarters of what the host has free, or of the judge's cgroup limit if that is less.
func memoryForRuns() int64 {
	available := int64(math.MaxInt64)
	lower := func(text string, unit int64) {
		if value, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64); err == nil {
			available = min(available, value*unit)
		}
	}
	for line := range strings.Lines(readText("/proc/meminfo")) {
		if value, ok := strings.CutPrefix(line, "MemAvailable:"); ok {
			lower(strings.TrimSuffix(value, "kB\n"), 1<<10)
		}
	}
	for line := range strings.Lines(readText("/proc/self/cgroup")) {
		_, membership, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, dir, _ := strings.Cut(membership, ":")
		for last := ""; dir != last; last, dir = dir, path.Dir(dir) {
			switch controllers {
			case "":
				lower(readText(path.Join("/sys/fs/cgroup", dir, "memory.max")), 1)
			case "memory":
				lower(readText(path.Join("/sys/fs/cgroup/memory", dir, "memory.limit_in_bytes")), 1)
			}
		}
	}
	return available / 4 * 3
}

func readText(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

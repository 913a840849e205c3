package apptest

import "judge/internal/value/program"

// LargestPackage asks for the largest of some numbers. It has a reference, and neither a validator, a generator nor an
// input format. Append LargestValidator or LargestFormat to give it one.
const LargestPackage = `-- problem.yaml --
name: Largest
limits: {time_limit: 1}
-- data/sample/1.in --
3
4 9 2
-- data/sample/1.ans --
9
-- data/secret/losses.in --
4
-77 -63 -91 -63
-- data/secret/losses.ans --
-63
-- data/secret/one.in --
1
58
-- data/secret/one.ans --
58
-- submissions/accepted/largest.c --
` + largestStart + "-1000" + largestEnd

// The files that can be appended to LargestPackage. The validator has a rule that no test shows: 0 is forbidden.
const (
	LargestValidator = `-- input_validators/validate.c --
#include <stdio.h>
int main(void) {
  int n, a;
  if (scanf("%d", &n) != 1 || n < 1 || n > 50) return 43;
  while (n--) if (scanf("%d", &a) != 1 || a < -100 || a > 100 || a == 0) return 43;
  return scanf(" %*c") == EOF && feof(stdin) ? 42 : 43;
}
`
	LargestFormat = "-- input.format --\nn: 1..50\na[n]: -100..100\n"
)

const (
	largestStart = "#include <stdio.h>\nint main(void) {\n  int n, a, best = "
	largestEnd   = ";\n  scanf(\"%d\", &n);\n  while (n--) if (scanf(\"%d\", &a) == 1 && a > best) best = a;\n  printf(\"%d\\n\", best);\n}\n"
)

// LargestFrom is a solution to LargestPackage that never answers less than the given number.
func LargestFrom(least string) program.Source {
	return program.SingleFile("main.c", "", []byte(largestStart+least+largestEnd))
}

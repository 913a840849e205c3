# What happened at a line, for mistakes that belong to C#, Ruby, Haskell, Pascal or R.
line.null-line: "The program tried to read a number from null. Console.ReadLine gives null after the end of the input."
line.number-too-large-unknown: "A number does not fit in the type that it is read into."
line.nil-value: "A value here is nil, as after an index out of range, a missing key, or gets at the end of the input: {{.Message}}"
line.no-match: "A value matched none of the patterns here."
line.range: "An index is outside its array, or a value does not fit in its variable. Note that Integer ends at 32767 in Free Pascal's usual mode."
line.bad-pointer: "The program used memory that is not its own. Look for a pointer that is nil or was disposed of."
line.missing-condition: "A condition here is NA or empty, and so neither TRUE nor FALSE. Look for an index out of range, or input that was not read from file(\"stdin\")."
line.reads-script: "This line reads the text of the program, and not its input. Read from file(\"stdin\")."

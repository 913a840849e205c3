coverage.not-compiled: "The submission no longer compiles."
coverage.no-inputs: "The problem needs a reference solution, and an input format or a generator, to make fresh inputs."
coverage.out-of-time: "The generator used up the time allowed before any input could be tried."

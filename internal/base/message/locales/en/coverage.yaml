coverage.not-compiled: "The submission no longer compiles."
coverage.no-inputs: "The problem needs a generator and a reference solution to make fresh inputs."
coverage.out-of-time: "The generator used up the time allowed before any input could be tried."

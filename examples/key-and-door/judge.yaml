language_factors: true
reference: accepted/two_layers.c
mistakes:
  - id: never-returns
    solution: wrong_answer/never_returns.py
    name: Never walks back with the key
    hint: The way on from the key may cross cells that you have already seen. Is being on a cell with the key the same as being there without it?
  - id: always-fetches-key
    solution: wrong_answer/always_fetches_key.py
    name: Always fetches the key
    hint: Read again what the key is for. Does every way to the exit need it?
  - id: open-doors
    solution: wrong_answer/open_doors.c
    name: Walks through locked doors
    hint: Until you have the key, a door is as solid as a wall. What must your search know when it comes to one?

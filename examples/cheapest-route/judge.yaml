language_factors: true
reference: accepted/dijkstra.cpp
mistakes:
  - id: overflow
    solution: wrong_answer/overflow.cpp
    name: The total toll outgrows an int
    hint: Every toll fits in 32 bits. How large can the tolls of a whole route be together?
  - id: fewest-roads
    solution: wrong_answer/fewest_roads.py
    name: Takes the route with the fewest roads
    hint: A route with more roads can cost less. When can you be sure that no cheaper way to a town is still to be found?
  - id: one-way
    solution: wrong_answer/one_way.py
    name: Treats the roads as one-way
    hint: A road can be used from either end, whichever town the input gives first. Does your program know it at both towns?

language_factors: true
signature: |
  class RecentCache(capacity: int 1..1000)
    put(key: int 0..10^6, value: int 0..10^6)
    get(key: int 0..10^6) -> optional[int]
    size() -> int
    1..2000 calls
reference: accepted/ordered.py
mistakes:
  - id: get-is-no-use
    solution: wrong_answer/get_is_no_use.py
    name: A get does not count as a use
    hint: Which key has gone longest without a use, if the oldest one has just been read?
  - id: evicts-on-update
    solution: wrong_answer/evicts_on_update.py
    name: Makes room for a key that is already there
    hint: When put is given a key that the cache already holds, does the cache get any fuller?

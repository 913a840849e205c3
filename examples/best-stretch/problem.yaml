problem_format_version: 2025-09
name: Best Stretch
uuid: 6f0c1f5e-52b7-4c58-9d1a-7a3e0b9c4d21
limits:
  time_limit: 1
  memory: 256

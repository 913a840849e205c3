problem_format_version: 2025-09
name: Cheapest Route
uuid: 36d4b147-b0b4-46ef-886f-a11b8334effe
limits:
  time_limit: 1
  memory: 256

problem_format_version: 2025-09
name:
  en: Recent Cache
  ko: 최근 사용 캐시
uuid: 7e9ccc29-4ce2-45af-bea4-c3a6b33f4689
limits:
  time_limit: 1
  memory: 256

problem_format_version: 2025-09
name: Key and Door
uuid: ec950205-ec2b-42ff-aad5-3dfb7ed31c1c
limits:
  time_limit: 1
  memory: 256

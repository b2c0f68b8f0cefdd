include:
  - local: .gitlab/clearai.yml

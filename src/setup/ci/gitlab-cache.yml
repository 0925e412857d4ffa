cache:
  key: git-oracle-%revision%
  paths: [.git-oracle]
  when: always

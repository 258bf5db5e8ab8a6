- id: memory-hygiene
  name: memory-hygiene
  description: Audit an agent's memory and instruction files. Errors, such as a secret, stop the commit.
  entry: memory-hygiene audit --no-save
  language: python
  files: (^|/)(MEMORY|USER|AGENTS|CLAUDE)\.md$
  # The files of one store are compared with each other, so they go to one call.
  require_serial: true

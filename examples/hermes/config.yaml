memory:
  memory_char_limit: 2200
  user_char_limit: 1375

"""What is put on a machine once: the tokenizer's vocabulary and the agent's skill."""

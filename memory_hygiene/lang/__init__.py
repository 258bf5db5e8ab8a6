"""Language without judgement: sentences, words, cues and dates. Each language is one folder in data/."""

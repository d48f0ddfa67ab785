"""How well and how fast speech is heard, and the corpus that its scorer is fitted on."""

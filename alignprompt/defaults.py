"""The models that several parts name. They stand apart so that `--help` imports nothing heavy."""

NO_MODEL = "none"
TUNED_MODEL = "minilm-relations"
PLAIN_MODEL = "flan-t5-base"
"""It follows any prompt, where the tuned model answers only its own."""
MODEL = PLAIN_MODEL
MODEL_NAMES = "minilm-relations, flan-t5-base (or -small, -large), hf:ID, openai:ID, anthropic:ID or a tuned folder"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
AUTOMATIC = "auto"

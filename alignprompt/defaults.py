"""The models that several parts name. They stand apart so that `--help` imports nothing heavy."""

NO_MODEL = "none"
MODEL = "flan-t5-base"
MODEL_NAMES = "flan-t5-base (or -small, -large), hf:ID, openai:ID or anthropic:ID"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
AUTOMATIC = "auto"

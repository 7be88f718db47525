"""Natural language inference with lexical knowledge: ERNIE-NLI (Bauer, Deng and Bansal 2021), and taught facts."""

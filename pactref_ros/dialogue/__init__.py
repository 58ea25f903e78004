"""The grounding loop: words, scenes and feedback in; choices and questions out."""

/**/disfluency:
  ros__parameters:
    # Language: de, en, or the path of a language file.
    lang: "de"
    # Folder made by `pactref train`; empty for the model that ships.
    model: ""

/**/resolver:
  ros__parameters:
    # Language: de, en, or the path of a language file.
    lang: "de"
    # Folder made by `pactref train`; empty for the model that ships.
    model: ""
    # Which of the model's methods resolves references. One of default, paper, ranker.
    method: "default"
    # Learn from feedback.
    learning: true
    # The first partner's name. Without one, their pacts are not kept.
    partner: ""
    # File of stored pacts; empty for the one in the user's data folder.
    store: ""
    # Use the file of stored pacts.
    remember: true
    # Names this run, so that a restarted node finds an unnamed partner's pacts.
    run: ""
    # Seconds after a choice in which a spoken yes or no answers it. From 0 to 3600.
    reply_window: 20.0
    # The same for `confirm`, `correct` and feedback that names no choice. From 0 to 86400.
    feedback_window: 300.0
    # Lead over the second candidate at which the arm sets off on a partial. From 0 to 1.
    commit_margin: 0.2
    # Let a confident choice be picked up without a confirmation.
    take_unconfirmed: false
    # Seconds of hovering before an unconfirmed take, times 1 - margin. From 0 to 60.
    longest_hover: 3.0
    # Seconds after which a scene is too old to act on. From 0 to 3600.
    scene_timeout: 2.0
    # Where taken pieces go, 0-1 from the left. From 0 to 1.
    place_x: 0.9
    # Where taken pieces go, 0-1 from the top. From 0 to 1.
    place_y: 0.9

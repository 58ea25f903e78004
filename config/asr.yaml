/**/asr:
  ros__parameters:
    # microphone, topic (reads `audio`), or the path of an audio file.
    source: "microphone"
    # The microphone's number or part of its name; empty for the default.
    device: ""
    # The one channel to hear, from 1; 0 mixes them. From 0 to 128.
    channel: 0
    # Language: de, en, or the path of a language file.
    lang: "de"
    # Folder of a Vosk model; empty for the one from `pactref fetch`; tiny for the test model, which knows synthetic speech only.
    speech_model: ""
    # Text file of the only words to hear; empty for all that the model knows.
    vocabulary: ""
    # Other hypotheses to pass on with a final result. From 0 to 20.
    alternatives: 4
    # Samples a second on the topic `audio`. From 8000 to 192000.
    audio_rate: 16000
    # Publish the microphone or file on `audio`, for a bag to record.
    publish_audio: false
    # Play a file at its own pace, not as fast as it is recognised.
    realtime: true
    # Nodes, with spaces between, that must be ready before a file plays.
    wait_for: ""
    # Start paused, until true arrives on `listen`.
    push_to_talk: false
    # Seconds to stay muted after the robot has spoken. From 0 to 5.
    echo: 0.2

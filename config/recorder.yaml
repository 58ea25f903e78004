/**/recorder:
  ros__parameters:
    # The new folder to record into.
    bag: ""
    # Names the dialogue in the bag; empty for the folder's name.
    run: ""
    # Keep the sound on `audio` too (see the asr node's publish_audio).
    audio: false

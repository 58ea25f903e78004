/**/detector:
  ros__parameters:
    # `topic`, a webcam (0 or /dev/video0), or a video or image file.
    camera: "topic"
    # File made by `pactref calibrate`, or `sim`; empty for no poses.
    calibration: ""
    # Seconds that a piece which has gone stays in the scene, not visible. One that is only covered stays six times as long. From 0 to 3600.
    memory: 10.0
    # Seconds without a frame after which the scene is stale. From 0.1 to 600.
    timeout: 3.0

/**/table:
  ros__parameters:
    # Frames a second while something moves. From 1 to 120.
    rate: 15.0
    # Frames a second while nothing moves. From 1 to 120.
    idle_rate: 2.0
    # Of the image, in pixels. From 320 to 1920.
    width: 640

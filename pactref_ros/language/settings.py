"""Settings of the disfluency node and of `pactref clean`."""

from pactref_ros.settings import Lang, ModelFolder, Settings


class DisfluencySettings(Settings, frozen=True):
    lang: Lang = "de"
    model: ModelFolder = ""

from pactref_ros.nodes.inbox import Arrival, in_order


def test_switches_take_their_place_in_the_audio_and_resent_audio_keeps_its_own():
    audio = [("resent", 3), ("second", 1), ("third", 2), ("fourth", 5)]
    topics = {"audio": audio, "speaking": [("on", 0.5), ("off", 4)]}
    arrivals = in_order([Arrival(t, name, m) for m, t in each] for name, each in topics.items())
    order = [arrival.message for arrival in arrivals]
    assert order == ["on", "resent", "second", "third", "off", "fourth"]

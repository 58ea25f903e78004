from pactref_ros.language.incremental import Incremental


def test_texts_that_take_turns_are_each_reopened_only_at_their_end():
    lengths = []

    def label(words, first):
        lengths.append(len(words))
        return [word.upper() for word in words[first:]]

    labels = Incremental(label, behind=2, ahead=2)
    request, place = [f"word{n}" for n in range(500)], ["top", "left"]
    for words in (request, place, request[:400], [*request, "more"], [*place, "corner"]):
        assert labels(words) == [word.upper() for word in words]
    assert lengths == [500, 2, 4, 5, 3]

import pytest
from annotation_files import eaf, textgrid

from pactref_ros.corpus.elan import read_elan
from pactref_ros.corpus.textgrid import read_textgrid
from pactref_ros.corpus.types import Interval
from pactref_ros.errors import UserError

TIERS = {
    "Ä 1": [(0, 1.5, 'das "grüne"\nxmin = 3'), (1.5, 1.5, "no length!"), (1.5, 2, "")],
    "none": [],
}
READ = {name: [Interval(*row) for row in rows] for name, rows in TIERS.items()}


@pytest.mark.parametrize("short", [False, True])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_form_of_textgrid_reads_the_same(tmp_path, short, newline, encoding):
    path = tmp_path / "a.TextGrid"
    path.write_text(textgrid(TIERS, short), encoding, newline=newline)
    assert read_textgrid(path) == READ


def test_a_textgrid_that_is_cut_short_says_where(tmp_path):
    path = tmp_path / "a.TextGrid"
    path.write_text(textgrid(TIERS)[:-120], "utf-8")
    with pytest.raises(UserError, match="cut short in or after tier 'Ä 1'"):
        read_textgrid(path)


def test_elan_tiers_take_their_times_from_the_tiers_they_refer_to(tmp_path):
    def dependent(name, parent):
        return (
            f'<TIER TIER_ID="{name}"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="{name}" '
            f'ANNOTATION_REF="{parent}"><ANNOTATION_VALUE>X</ANNOTATION_VALUE>'
            "</REF_ANNOTATION></ANNOTATION></TIER>"
        )

    end = "</ANNOTATION_DOCUMENT>"
    path = tmp_path / "a.eaf"
    path.write_text(
        eaf(TIERS).replace(end, dependent("c", "b") + dependent("b", "a0") + end), "utf-8"
    )
    assert read_elan(path) == {**READ, "b": [Interval(0, 1.5, "X")], "c": [Interval(0, 1.5, "X")]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<a>", "not well-formed"),
        ("<a/>", "not an ELAN file"),
        (eaf(TIERS).replace('ID="s0"', 'ID="?"'), "missing"),
    ],
)
def test_a_damaged_elan_file_is_named_with_its_cause(tmp_path, text, cause):
    path = tmp_path / "a.eaf"
    path.write_text(text, "utf-8")
    with pytest.raises(UserError, match=f"a.eaf.*{cause}"):
        read_elan(path)

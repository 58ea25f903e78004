"""The report's analyses, in order. To add one, write a function of the study and list it here."""

from collections.abc import Callable, Iterable

from pactref_ros.evaluation import method_sections, novelty, paper_sections
from pactref_ros.evaluation.report import Section
from pactref_ros.evaluation.study import Study

Analysis = Callable[[Study], Iterable[Section]]

ANALYSES: tuple[Analysis, ...] = (
    paper_sections.experiment_1,
    method_sections.side_by_side,
    paper_sections.experiment_2,
    method_sections.ablations,
    method_sections.calibration,
    method_sections.by_mention,
    method_sections.confusions,
    method_sections.errors,
    paper_sections.naming_histories,
    novelty.analysis,
    method_sections.data,
)

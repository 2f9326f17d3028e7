"""Likelihood ratios for a reader who has never met one."""

from cases.reports.document import Paragraph, Section
from cases.reports.draft import Draft

ORDER = 180
IDEA = (
    "Evidence helps a court when it is more to be expected on one account of events than on "
    "another. A likelihood ratio measures that. It is the probability of the evidence if the first "
    "proposition is true, divided by its probability if the alternative is true.",
    "Two things decide it. One is similarity: how close the questioned voice is to the known one. "
    "The other is typicality: how many other speakers would be as close. Two voices that share a "
    "common accent are weak evidence. Two that share an unusual way of speaking are stronger.",
)
NUMBER = (
    "As an illustration, which has nothing to do with this case: suppose that the features would "
    "be found half the time if the speaker were the same, and once in a hundred times if it were "
    "someone else. The ratio is then 50. A ratio of 1 favours neither proposition, and a ratio of "
    "1/50 favours the alternative as strongly as 50 favours the first.",
    "The ratio says how far the evidence should move a view, not where that view should end. If "
    "the other evidence put the odds on the first proposition at 1 to 1,000, a ratio of 50 would "
    "move them to 1 to 20, still against. If they were even, it would move them to 50 to 1.",
    "A computed ratio is tested by running the same method on many pairs of recordings whose "
    "speakers are known. That shows how often it points the wrong way. The ratio reported is never "
    "allowed to be more extreme than those tests can support.",
)
JUDGEMENT = (
    "Where the ratio is not computed, an expert can ask the same question and answer it from "
    "training and experience, in the words of a scale. Those words put conclusions in order of "
    "strength. They are not measurements, and should not be turned into numbers.",
)
WARNING = (
    "The commonest mistake is to turn the statement round. That the evidence is more probable if "
    "one proposition is true does not mean that the proposition is more probable than not. That "
    "depends on all the other evidence too, which the expert has not weighed. It is for the court.",
)


def build(draft: Draft) -> Section:
    texts = [*IDEA, *(NUMBER if draft.run else ()), *(JUDGEMENT if draft.judged else ()), *WARNING]
    blocks = [Paragraph(text) for text in texts]
    return Section("What a likelihood ratio means", blocks, appendix=True)

"""What the writer and the reader of a bundle agree on."""

from types import ModuleType

from cases.disclosure import compared, disputed

FORMAT = "fvclab disclosure bundle 1"
MANIFEST = "manifest.json"
AUDIT = "audit/events.json"
RUNS = "runs/"
TOLERANCE_LOG10 = 0.01
# By kind of case: each has `runs`, `stated`, `from_scores` and `from_audio`.
KINDS: dict[str, ModuleType] = {"comparison": compared, "disputed": disputed}
RESULT_ACTIONS = ("comparison.result", "disputed.result")

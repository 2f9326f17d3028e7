import io

import docx
import pytest
from django.urls import reverse
from docx.oxml.ns import qn
from PIL import Image

from analysis.errors import Refusal
from analysis.plots.style import new_figure
from cases import lab
from cases.models.case import Case
from cases.reports import fonts, frozen, issuing, review, status
from cases.reports.document import Figure, Record, Section
from cases.reports.printout import printout
from tests.fixtures.reports import BY_EAR, drafted, pdf_pages

TYPED = 'Жуков said [ˈbʌʔə] *twice* #read("x") <b>$5</b> @home \\n'
UNASSIGNED = "\U000e1234"


def plot(label):
    figure, axes = new_figure(2, 1)
    axes.set_title(label)
    return figure


def test_all_three_formats_say_the_same_and_typed_text_stays_text(expert, case, client):
    version = drafted(expert, case, **BY_EAR, discussion=f"{TYPED}\x0bPasted\x00from\ta document.")
    pdf, word = (issuing.export(expert, version, kind)[0] for kind in ("pdf", "docx"))
    assert b"<pdfaid:part>2<" in pdf
    assert TYPED in " ".join(pdf_pages(pdf))
    in_word = "".join(t.text or "" for t in docx.Document(io.BytesIO(word)).element.iter(qn("w:t")))
    blocks = [block for section in version.document["sections"] for block in section["blocks"]]
    for span in (span for block in blocks for text in frozen.texts(block) for span in text):
        assert span["text"].replace("\n", "") in in_word
    client.force_login(expert)
    page = client.get(reverse("report", args=[case.pk])).text
    assert "[ˈbʌʔə] *twice* #read(&quot;x&quot;) &lt;b&gt;" in page


def test_a_synthetic_draft_says_so_on_every_page(expert, case):
    Case.objects.update(synthetic=True)
    version = drafted(expert, case, **BY_EAR)
    pages = pdf_pages(issuing.export(expert, version, "pdf")[0])
    assert len(pages) > 2
    assert all(status.SYNTHETIC in page and status.NOT_ISSUED in page for page in pages)
    [layout] = docx.Document(io.BytesIO(issuing.export(expert, version, "docx")[0])).sections
    assert status.SYNTHETIC in layout.header.paragraphs[0].text
    figure = Figure("A plot.", lambda: plot("θ"), Record("A result", "/"))
    assert status.SYNTHETIC in pdf_pages(printout("A record", case, [Section("Part", [figure])]))[0]


def test_a_character_that_no_font_has_is_named_not_boxed(expert, case):
    version = drafted(expert, case, **BY_EAR, discussion=f"A name: {UNASSIGNED}")
    with pytest.raises(Refusal, match=r"U\+E1234.*the section “Opinion”"):
        review.submit(expert, version)
    with pytest.raises(Refusal, match=r"U\+E1234.*a figure of the section “Results”"):
        fonts.drawn(Figure("", lambda: plot(UNASSIGNED), Record("", "")), "Results")


def test_the_lab_sets_its_name_logo_and_scale(manager, expert, case, client):
    jpeg = io.BytesIO()
    Image.new("CMYK", (3000, 600)).save(jpeg, "JPEG")
    form = {"name": "Εργαστήριο", "declarations": "I declare it.", "scale_name": "Ours"}

    def post(user, logo, scale):
        client.force_login(user)
        return client.post(reverse("lab"), form | {"scale": scale, "logo": io.BytesIO(logo)})

    assert post(expert, jpeg.getvalue(), "").status_code == 403
    assert "cannot be read as a picture" in post(manager, b"<svg/>", "").text
    assert "Line 1 of the scale" in post(manager, jpeg.getvalue(), "1,000 some\nmuch").text
    assert post(manager, jpeg.getvalue(), "50 some\nmuch").status_code == 302
    assert [band.words for band in lab.verbal_scale().bands] == ["some", "much"]
    version = drafted(expert, case, **BY_EAR | {"strength": "much"})
    text = " ".join(pdf_pages(issuing.export(expert, version, "pdf")[0]))
    assert all(words in text for words in ("Εργαστήριο", "I declare it.", "give much support"))
    assert (
        len(docx.Document(io.BytesIO(issuing.export(expert, version, "docx")[0])).inline_shapes)
        == 1
    )

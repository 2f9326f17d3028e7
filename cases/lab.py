"""The lab's name, logo, declarations and verbal scale."""

import io
from dataclasses import asdict
from typing import IO

from django.db import transaction

from analysis.errors import Refusal
from analysis.verbal import AFSP, Scale
from cases import access, audit, storage
from cases.models.lab import Lab
from cases.models.user import User

DECLARATIONS = """\
My duty is to help the court on matters within my expertise, and it overrides any duty to those \
who instruct or pay me.
I have said which facts were supplied to me and which I observed myself. The opinions are my own.
I have included everything that I know of that could weaken my conclusion.
I know of no conflict of interest. If my opinion changes, I will say so in writing without delay."""
MAX_LOGO_BYTES = 10 << 20
MAX_LOGO_PIXELS = 40_000_000
LOGO_SIZE = (1200, 600)


def current() -> Lab:
    return Lab.objects.first() or Lab(pk=1, declarations=DECLARATIONS, scale=asdict(AFSP))


def verbal_scale() -> Scale:
    return Scale.from_dict(current().scale)


@transaction.atomic
def change(
    actor: User | None,
    *,
    logo: IO[bytes] | None = None,
    remove_logo: bool = False,
    scale: Scale | None = None,
    **texts: str,
) -> None:
    """`texts` are any of name, address and declarations. What is not given stays as it is."""
    access.require_manager(actor)
    lab = current()
    values: dict[str, object] = dict(texts)
    if scale:
        values["scale"] = {"name": scale.name, "bands": [asdict(band) for band in scale.bands]}
    if logo or remove_logo:
        values["logo_sha256"] = storage.store(_as_png(logo)).sha256 if logo else ""
    changes = {k: (getattr(lab, k), v) for k, v in values.items() if v != getattr(lab, k)}
    for name, value in values.items():
        setattr(lab, name, value)
    lab.save()
    audit.record(actor, "lab.change", "saved the lab's settings", changes=changes)


def _as_png(logo: IO[bytes]) -> IO[bytes]:
    """Upright, in RGB and no larger than print needs, so that every format shows it alike."""
    from PIL import Image, ImageOps

    too_large = Refusal(
        f"The logo is over {MAX_LOGO_BYTES >> 20} MB or {MAX_LOGO_PIXELS // 10**6} megapixels. "
        "Save a smaller copy."
    )
    if logo.seek(0, 2) > MAX_LOGO_BYTES:
        raise too_large
    png = io.BytesIO()
    try:
        with Image.open(logo, formats=["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF"]) as image:
            if image.width * image.height > MAX_LOGO_PIXELS:
                raise too_large
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise Refusal("The logo cannot be read as a picture. Save it as PNG or JPEG.") from None
    upright.thumbnail(LOGO_SIZE)
    upright.save(png, "PNG", icc_profile=None)
    png.seek(0)
    return png

import io

import pytest

from frontend.http import ranged


@pytest.mark.parametrize(
    ("header", "status", "body"),
    [
        ("", 200, b"0123456789"),
        ("bytes=2-4", 206, b"234"),
        ("bytes=7-", 206, b"789"),
        ("bytes=-2", 206, b"89"),
        ("bytes=8-99", 206, b"89"),
        ("bytes=10-", 416, b""),
        ("lines=1-2", 200, b"0123456789"),
    ],
)
def test_a_player_can_seek(rf, header, status, body):
    reply = ranged(rf.get("/", headers={"Range": header}), io.BytesIO(b"0123456789"), "audio/wav")
    assert (reply.status_code, reply.getvalue()) == (status, body)

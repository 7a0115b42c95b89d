"""Small random damage to a file's bytes."""

from hypothesis import strategies as st

_PIECES = [
    *(
        b"",
        b"\0",
        b"\xff\xff\xff\xff",
        b"\0\0\0\0",
        b"\xe9",
        b"-",
        b"1e999",
        b"nan",
        b"9" * 30,
        b"null",
        b"file",
    ),
    *(bytes([byte]) for byte in b',;"\n\r\t 1[]{}<>\\:.?#'),
]
MUTATIONS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 4), st.sampled_from(_PIECES)), min_size=1, max_size=4
)


def mutated(content, edits, within=None):
    """Return the bytes with edits from `MUTATIONS` made to them, or to their first ``within``."""
    for share, removed, piece in edits:
        at = int(share * (within or len(content)))
        content = content[:at] + piece + content[at + removed :]
    return content

"""Each back end of the decoder of Arrow's strings, against Python's own."""

import ctypes
import itertools
import mmap
import sys

import docscore as ds
import numpy as np
import pyarrow as pa
import pytest

pytestmark = pytest.mark.usefixtures("cpu_level")


def one_string(data):
    """A column of one text, in place and unchecked."""
    ends = pa.py_buffer(np.array([0, len(data)], np.int32))
    return pa.StringArray.from_buffers(1, ends, pa.py_buffer(data))


def test_every_character_is_decoded():
    codes = [*range(0xD800), *range(0xE000, 0x10000)]
    texts = ["".join(map(chr, codes[at : at + 101])) for at in range(0, len(codes), 101)]
    assert not ds.distances(pa.array(texts), texts).any()


@pytest.mark.parametrize("before", [0, 30, 31, 62, 63, 127])
def test_bytes_across_a_vectors_end_are_valid_where_python_says_so(before):
    firsts = b"a\x80\xbf\xc0\xc1\xc2\xdf\xe0\xe1\xec\xed\xee\xef\xf0\xf4\xf5\xff"
    seconds = [b"", *map(bytes, zip(b"\0a\x80\x8f\x90\x9f\xa0\xbf\xc2"))]
    rests = [b"", b"\x80", b"\xbf\x80", b"a" * 70, b"\x80" + b"a" * 70]
    for first, second, rest in itertools.product(firsts, seconds, rests):
        data = b"a" * before + bytes([first]) + second + rest
        try:
            text = data.decode()
        except UnicodeDecodeError:
            with pytest.raises(ValueError, match="sample 0: the text is not valid UTF-8"):
                ds.distances(one_string(data), pa.array([""]))
        else:
            assert ds.distances(one_string(data), [text]) == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs mprotect")
@pytest.mark.parametrize("alphabet", ["Ab c", "東é a"])
def test_nothing_is_read_beyond_a_buffer(alphabet):
    """Memcheck cannot run AVX-512, so here a text ends where reading would crash."""
    pages = np.frombuffer(mmap.mmap(-1, 2 * mmap.PAGESIZE), np.uint8)
    guard = ctypes.c_void_p(pages.ctypes.data + mmap.PAGESIZE)
    assert ctypes.CDLL(None).mprotect(guard, ctypes.c_size_t(mmap.PAGESIZE), 0) == 0
    for length in range(1, 140):
        text = (alphabet * 40)[:length]
        data = pages[mmap.PAGESIZE - len(text.encode()) : mmap.PAGESIZE]
        data[:] = list(text.encode())
        for metric, other in itertools.product([ds.anls, ds.cer], [list, pa.array]):
            expected = metric([text], [text[1:] + "x"]).value
            assert metric(one_string(data), other([text[1:] + "x"])).value == expected

import pytest

from octave_compat.errors import InputError
from octave_compat.text import decode, read_text

SOURCES = [
    "function y = f(x)\n  % WORDS\n  y = x(1)' * 2;\nend\n",
    "# WORDS\ndef f(x):\n    return x\n",
    "disp('WORDS'); y = [1 2]\n",
]
EXACT = {
    "utf-8": ["plain", "é", "θ ≤ ∇", "计算", "😀", "Ã©", "+AGE-", "~{<:Ky~}", "\x1b[0m", "coding: gbk é"],
    "utf-8-sig": ["plain", "é"],
    "utf-16": ["plain", "计算"],
    "utf-16-le": ["plain", "é", "计算"],
    "utf-16-be": ["plain", "é"],
    "utf-32": ["é"],
    "cp1252": ["café", "für", "°C", "µ", "“quoted” – it’s", "€"],
    "gbk": ["计算代价函数"],
    "cp932": ["コスト関数を計算する"],
}


@pytest.mark.parametrize(("encoding", "words"), [(e, w) for e, samples in EXACT.items() for w in samples])
def test_short_files_are_read_exactly(encoding, words):
    for source in SOURCES:
        text = source.replace("WORDS", words)
        assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp932", "表示"),
        ("cp949", "비용 함수"),
        ("cp1251", "Вычислить"),
        ("big5", "功能"),
        ("cp1252", "Größe"),
    ],
)
def test_code_survives_a_comment_whose_code_page_is_uncertain(encoding, words):
    for source in SOURCES:
        before, after = source.split("WORDS")
        text = decode(source.replace("WORDS", words).encode(encoding), "f")
        assert text.startswith(before) and text.endswith(after)
        assert text.count("\n") == source.count("\n")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_at_the_end_of_a_long_file(encoding):
    text = "1,2,0\n" * 50_000 + "% café\n"
    assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_empty_file(encoding):
    assert decode("".encode(encoding), "f") == ""


def test_line_ends():
    assert decode(b"a\r\nb\rc\n", "f") == "a\nb\nc\n"


def test_binary_missing_and_oversized_files_are_refused(tmp_path):
    path = tmp_path / "f.m"
    with pytest.raises(InputError, match="Cannot read"):
        read_text(path)
    path.write_bytes(bytes(range(256)))
    with pytest.raises(InputError, match="not a text file"):
        read_text(path)
    with pytest.raises(InputError, match="the limit"):
        read_text(path, limit=255)

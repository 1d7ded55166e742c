"""Finding and changing things in one text."""

import re
import unicodedata
from collections.abc import Callable, Sequence

USER_MARK, LINK_MARK = "@user", "[link]"
# Names end where Chinese or Japanese text goes on without a space.
# Also @name@server of the fediverse, @name.bsky.social, and Reddit's u/name. An e-mail address is none.
NAME = r"[a-zA-Z0-9_À-ÖØ-öø-ɏͰ-ϿЀ-ӿ]"
USER = re.compile(
    rf"(?<!{NAME})(?<![@/])(?:@{NAME}+(?:[.-]{NAME}+)*\.(?:social|com|org|net)\b"
    rf"|@{NAME}+(?:@{NAME}+(?:[.-]{NAME}+)+)?|/?u/[a-zA-Z0-9_-]{{3,}})"
)
LINK = re.compile(
    r"(?:https?://|(?<![\w.@])(?:www\.|pic\.twitter\.com/|t\.co/))[^\s<>\"]*[^\s<>\".,;:!?'’”)\]]",
    re.IGNORECASE,
)
# Python's \w leaves out accents that stand alone, and the vowel signs of Arabic and of India's scripts.
LETTER = r"[\w\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0966-\u0dff]"
# Thai, Lao, Khmer, Burmese, Chinese and Japanese are written without spaces between words.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def keyword_test(keywords: Sequence[str]) -> Callable[[str], bool]:
    """Whether a text has one of these as a whole word or phrase. A word also finds its hashtag."""
    pattern = re.compile("|".join(_keyword_pattern(folded(keyword)) for keyword in keywords))
    return lambda text: pattern.search(folded(text)) is not None


def _keyword_pattern(keyword: str) -> str:
    stem = keyword.removesuffix("*").strip()
    before = f"(?<!{LETTER})" if _needs_boundary(stem[:1]) else ""
    after = f"(?!{LETTER})" if _needs_boundary(stem[-1:]) and not keyword.endswith("*") else ""
    return before + r"\s+".join(map(re.escape, stem.split())) + after


def _needs_boundary(character: str) -> bool:
    return character != "_" and bool(re.match(LETTER, character)) and not UNSPACED.match(character)


def hashtag_stripper(hashtags: Sequence[str]) -> Callable[[str], str]:
    """Removes these from the run of hashtags that ends a text. Inside a sentence they are words, and stay."""
    wanted = {"#" + folded(hashtag).lstrip("#") for hashtag in hashtags}

    def strip(text: str) -> str:
        pieces = re.split(r"(#\w+)", text)
        start = len(pieces) - 1
        while start > 0 and not pieces[start].strip():
            start -= 2
        tags = pieces[start + 1 :: 2]
        kept = [tag for tag in tags if "#*" not in wanted and folded(tag) not in wanted]
        head = "".join(pieces[: start + 1])
        # The end of a link such as example.org/#top is no hashtag.
        if kept == tags or (head and not head[-1].isspace() and LINK.search(head.split()[-1])):
            return text
        return " ".join(filter(None, [head.rstrip(), *kept]))

    return strip


def replace_links(text: str) -> str:
    return LINK.sub(LINK_MARK, text)


def replace_users(text: str) -> str:
    return USER.sub(USER_MARK, text)


def emoji_speller(language: str) -> Callable[[str], str]:
    import emoji

    return lambda text: text if text.isascii() else emoji.demojize(text, language=language)

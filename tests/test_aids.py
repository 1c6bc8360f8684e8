import re

import pytest
from hypothesis import given

from jtsimp import Simplifier
from jtsimp.japanese.counters import read_counted
from tests.examples import cases, prose

FURIGANA = Simplifier("none", furigana=True)


@pytest.mark.parametrize("case", cases("readings.tsv"), ids=lambda case: case["reading"])
def test_reading(case):
    assert any(
        f"{case['word']}（{reading}）" in FURIGANA.simplify(case["input"]) for reading in case["reading"].split("|")
    )


@pytest.mark.parametrize(
    "case",
    "4 月 しがつ,9 時 くじ,4 人 よにん,2 人 ふたり,3 本 さんぼん,6 回 ろっかい,1 分 いっぷん,4 分 よんぷん,8 歳 はっさい,24 日 にじゅうよっか,"
    "19 日 じゅうくにち,3 日間 みっかかん,1 か月 いっかげつ,300 円 さんびゃくえん,2024 年 にせんにじゅうよねん,18000 円 いちまんはっせんえん".split(
        ","
    ),
)
def test_counters(case):
    number, counter, reading = case.split()
    assert read_counted(int(number), counter) == reading


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("申し込みます", "申（もう）し込（こ）みます"),
        ("3分の2", "3分（さんぶん）の2"),
        ("疱疹(ほうしん)です", "疱疹(ほうしん)です"),
        ("https://example.jp/申請", "https://example.jp/申請"),
    ],
)
def test_furigana(source, output):
    assert FURIGANA.simplify(source) == output


def test_spaces_fall_between_phrases():
    assert (
        Simplifier("none", spaces=True).simplify("明日は紙に名前を書いてください。")
        == "明日は 紙に 名前を 書いてください。"
    )


def test_the_glossary_follows_the_document():
    body, glossary = Simplifier("none", glossary=True).simplify("住民票が必要です。\n住民票です。\n").split("\n\n")
    assert body == "住民票が必要です。\n住民票です。"
    assert re.fullmatch("【ことばの説明】\n・住民票：.+\n", glossary)


@given(prose)
def test_aids_only_add(text):
    output = Simplifier("none", furigana=True, spaces=True, gloss=True).simplify(text)
    assert re.sub("＜＝[^＞]*＞| ", "", re.sub("（[ぁ-んー]+）", "", output)) == text.replace(" ", "")

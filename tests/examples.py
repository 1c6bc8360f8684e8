"""The case tables, and text for property tests."""

import csv
from pathlib import Path

from hypothesis import strategies

ROOT = Path(__file__).parent.parent
NOTICE = (ROOT / "data/samples/notice.txt").read_text("utf-8")
PHRASES = [
    "申請書を", "ご提出ください", "。", "、", "令和7年4月1日(火)", "13:30～16:00", "65歳以上の方は", "窓口へ", "お越しください", "(", ")",
    "「住民票」", "支給されません", "場合は", "https://example.jp/a?b=1", "ｶﾀｶﾅ", "納付しなければなりません", " ", "　", "1/15", "※",
    "詳しくは問い合わせを", "のため", "避難所", "ABC", "😀", "𠮷", "ですが", "～", "1,000円", "ありがとうございます", "日頃より",
]  # fmt: skip
prose = strategies.lists(strategies.sampled_from(PHRASES), min_size=1, max_size=14).map("".join)


def cases(name):
    with (ROOT / "tests/cases" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

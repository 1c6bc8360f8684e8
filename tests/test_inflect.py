import pytest

from jtsimp.japanese.inflect import carry, inflect, verb_of
from jtsimp.japanese.tokens import Parsed


@pytest.mark.parametrize(
    "row",
    [
        "書く 書きます 書かない 書いて 書いた 書けば 書かれる",
        "持って行く 持って行きます 持って行かない 持って行って 持って行った 持って行けば -",
        "防ぐ 防ぎます 防がない 防いで 防いだ 防げば 防がれる",
        "出す 出します 出さない 出して 出した 出せば 出される",
        "待つ 待ちます 待たない 待って 待った 待てば 待たれる",
        "死ぬ 死にます 死なない 死んで 死んだ 死ねば 死なれる",
        "選ぶ 選びます 選ばない 選んで 選んだ 選べば 選ばれる",
        "申し込む 申し込みます 申し込まない 申し込んで 申し込んだ 申し込めば 申し込まれる",
        "送る 送ります 送らない 送って 送った 送れば 送られる",
        "払う 払います 払わない 払って 払った 払えば 払われる",
        "問う 問います 問わない 問うて 問うた 問えば 問われる",
        "決める 決めます 決めない 決めて 決めた 決めれば 決められる",
        "連絡する 連絡します 連絡しない 連絡して 連絡した 連絡すれば 連絡される",
        "持ってくる 持ってきます 持ってこない 持ってきて 持ってきた 持ってくれば -",
        "ある あります ない あって あった あれば -",
        "くださる くださいます くださらない くださって くださった くだされば -",
        "難しい 難しいです 難しくない 難しくて 難しかった 難しければ -",
        "いい いいです よくない よくて よかった よければ -",
        "大切 大切です 大切ではない 大切で 大切だった 大切なら -",
    ],
)
def test_every_class(row):
    word, *forms = row.split()
    assert [inflect(word, form) or "-" for form in ("ます", "ない", "て", "た", "ば", "れる")] == forms


@pytest.mark.parametrize(
    ("source", "word", "expected"),
    [
        ("したら", "読む", "読んだら"),
        ("せず、", "書く", "書かないで、"),
        ("し、", "出す", "出して、"),
        ("しています", "住んでいる", "住んでいます"),
        ("しなければ", "払う", "払わなければ"),
        ("させます", "書く", "書かせます"),
        ("しません", "多い", "多くありません"),
        ("されます", "ある", None),
    ],
)
def test_inflection_is_carried_over(source, word, expected):
    parsed = Parsed("確認" + source)
    carried = carry(parsed, 1, word)
    assert (carried and carried.text + parsed.between(carried.end, len(parsed.tokens))) == expected


@pytest.mark.parametrize(
    ("noun", "verb"), [("提出", "提出する"), ("申し込み", "申し込む"), ("手続き", "手続きする"), ("時間", None)]
)
def test_the_verb_of_an_action_noun(noun, verb):
    assert verb_of(noun) == verb

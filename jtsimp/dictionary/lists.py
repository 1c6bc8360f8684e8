"""A long run of conditions, moved out of its sentence into a list."""

import re
from itertools import pairwise

from jtsimp.japanese.sentences import mask

# What opens a sentence and belongs to its main clause: a conjunction, a topic.
_OPENING = re.compile(
    r"(?:(?:ただし|また|そして|[そこ]のため|でも|しかし|そのほか)、?)?(?:[^、]{1,22}(?<!場合)(?<!とき)(?<![人者時])(?<!場合に)(?<!人に)(?<!子ども)は、)?"
)
_HEADS = {"場合": "場合", "とき": "とき", "時": "とき", "人": "人", "者": "人", "世帯": "世帯"}
_RUN = re.compile(
    r"(.+?(?:[ぁ-ん](?=場合|とき|時)|[るたいなう][一-龥の]{0,9}(?=者)|[るたいなうつくむ]))(場合|とき|時|人|者|世帯)(など)?"
    r"(?:(は|には|だけ|が|に|も|でも|(?<=場合)|(?<=とき))、|(は)(?![、じ])|(?<=人)(を(?=対象)|に(?=[^、。]{4,8}。$)))"
)
_NOT_ONE_CONDITION = re.compile(
    r"ために?、|ない、|ので|[すん]が、|[はも]、|(?<![でにとて])は(?![がじや])|[そこ]のよう|[そこ]の(?:場合|とき)"
)
# In 「支給し、異動があった場合」 the first verb may stand outside the condition.
_MAIN_CLAUSE_FIRST = re.compile(r"(?:[しきみびちけえめせ]|(?<!た)り|(?<!てい)て|から)、")
_REFERS_BACK = re.compile(r"どう|どの[よく]|[ただ]りし|[そこ][のれこち]|(?<!と)同じ|次の|場合[はに、]|とき[はに、]")
_SHARED_QUALIFIER = re.compile(r"、|うち|[住在中上下内満]で")
# Before 人に or 人が, a phrase that ends in a comma may belong to the main verb: 4月から、…人に.
_LOOSE_COMMA = re.compile(r"(?<!あり)(?<!いて)(?<![人や])(?<![ない上下満]で)、")
_BOTH = re.compile(r"([^、]{6,}(?<!の)人)で、(.{6,}?[るたいな]人)(?:です。|[はにが][^人]*。)")
_THINGS = re.compile(
    r"((?:[^、はを]*(?:[一-龥ァ-ヶー)）]|もの)(?<![場合時際後上日])、){2,}[^、はを]*?)(?:など)?(?:を(?:持って|用意|書いて|出して)[^、]*|が必要です。)"
)
_KINDS = re.compile(r"([^、]+[一-龥ァ-ヶー)）」])と、([^、]+)があります。")
_INSTANCES = re.compile(r"例えば、([^、は]+[一-龥ァ-ヶー)）」])や、([^、は]+?)などです。")
_LONG_CONDITION = 20
_SHORT_REST = 8


def listed(sentence: str) -> str | None:
    """「Aの人、Bの人は、…」 as 「次の人は、…」 and an item for each; None if the sentence is not of that shape."""
    masked = mask(sentence)
    start = opening_end(masked)
    run = _RUN.match(masked, start)
    if not run or _NOT_ONE_CONDITION.search(run[1]) or _REFERS_BACK.search(masked, run.end()):
        return None
    head, more, particle = _HEADS[run[2]], run[3] or "", run[4] or run[5] or run[6] or "は"
    items = _items(sentence[start : run.end(2)], masked[start : run.end(2)], run[2])
    if particle in ("が", "に", "を") and (_LOOSE_COMMA.search(run[1]) or head in ("場合", "とき")):
        return None
    if head in ("場合", "とき") and len(items) == 1 and _MAIN_CLAUSE_FIRST.search(run[1]):
        return None
    if len(items) == 1 and (len(items[0]) < _LONG_CONDITION or len(masked) - run.end() < _SHORT_REST and not run[6]):
        return None
    return _with_items(
        f"{sentence[:start]}次の{head}{more}{particle}{'' if run[6] else '、'}{sentence[run.end() :]}", items
    )


def both_listed(sentence: str) -> str | None:
    """「Aの人で、Bの人に…」 as 「次の両方に当てはまる人に…」 and an item for each."""
    masked = mask(sentence)
    both = _BOTH.fullmatch(masked, start := opening_end(masked))
    if not both or _NOT_ONE_CONDITION.search(masked, start, both.end(2)) or "うち" in both[1]:
        return None
    items = [sentence[slice(*both.span(group))] for group in (1, 2)]
    return _with_items(f"{sentence[:start]}次の両方に当てはまる人{sentence[both.end(2) :]}", items)


def things_listed(sentence: str) -> str | None:
    """「A、B、Cを持ってきてください。」 as 「次のものを持ってきてください。」 and an item for each."""
    masked = mask(sentence)
    things = _THINGS.fullmatch(masked, start := opening_end(masked))
    if not things:
        return None
    bounds = [start - 1, *(at for at in range(start, things.end(1)) if masked[at] == "、"), things.end(1)]
    items = [sentence[left + 1 : right] for left, right in pairwise(bounds)]
    return _with_items(f"{sentence[:start]}次のもの{sentence[things.end(1) :]}", items)


def kinds_listed(sentence: str) -> str | None:
    """「方法は、Aと、Bがあります。」 as 「方法は、次のものがあります。」 and an item for each."""
    masked = mask(sentence)
    if kinds := _INSTANCES.fullmatch(masked):
        lead = "例えば、次のものなどです。"
    elif (start := opening_end(masked)) and (kinds := _KINDS.fullmatch(masked, start)):
        lead = f"{sentence[:start]}次のものがあります。"
    else:
        return None
    return _with_items(lead, [sentence[slice(*kinds.span(group))] for group in (1, 2)])


def _with_items(sentence: str, items: list[str]) -> str:
    return sentence + "\n" + "".join(f"・{item}\n" for item in items)


def opening_end(masked: str) -> int:
    """Where the conjunction and topic that open a sentence end."""
    opening = _OPENING.match(masked)
    return opening.end() if opening else 0


def _items(run: str, masked: str, head: str) -> list[str]:
    # 「Aの場合、Bのとき」 may mean both at once, so conditions need an explicit "or".
    is_condition = head in ("場合", "とき", "時")
    link = "、?(?:または|や)、?" + ("" if is_condition else "|、")
    cuts = [
        match.span(1) for match in re.finditer(f"[ぁ-ん]{head}({link})", masked) if "、" in match[1] or is_condition
    ]
    # In 「市内在住で、Aの人、Bの人」 the first words belong to every item.
    if not cuts or _SHARED_QUALIFIER.search(masked, 0, cuts[0][0]):
        return [run]
    bounds = [0, *(bound for cut in cuts for bound in cut), len(run)]
    return [run[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True)]

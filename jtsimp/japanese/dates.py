"""Eras, dates, weekdays, times and ranges, in the notation that easy Japanese uses."""

import re
from collections.abc import Callable, Iterator
from functools import partial

import kanjize

from jtsimp.record import Edit

_ERAS = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "昭和": 1925, "S": 1925, "大正": 1911, "明治": 1867}
# A bare year is read in an era only if the document has named a year this near to it.
_NEAR = 2
_NARROW = str.maketrans("０１２３４５６７８９：／．（）ＲＨＳ〜~，", "0123456789:/.()RHS～～,")
_WIDE = str.maketrans("0123456789", "０１２３４５６７８９")
_WORTH_READING = re.compile(r"\d|[元曜]|[(（][月火水木金土日祝]|[令平昭][和成]")

_YEAR = r"(?:\d{1,2}|元|[一二三四五六七八九十]{1,3})"
# In 令和6年能登半島地震 and 平成3年法律第77号 the year is part of a name.
_NAMED = r"(?!(?:\d+月)?(?:[一-龥]{0,6}(?:豪雨|地震|台風|震災|豪雪|林野火災)(?![第のがにで]\d)|[一-龥]{0,8}(?:法律|政令|省令|条例|規則|告示|訓令)第))"
_ERA_YEAR = re.compile(
    rf"(?:(\d{{4}})年?\()?(令和|平成|昭和|大正|明治|(?<![A-Za-z0-9])[RH](?=\d))\s?({_YEAR}(?:[・、～]\d{{1,2}})*)"
    rf"(?(1)年?度?\)(年?度?)|(?:\((\d{{4}})\))?\s?年(度?)(?:\((\d{{4}})年?度?\))?{_NAMED})"
)
_ERA_DATE = re.compile(r"(?<![A-Za-z0-9])([RHS]|令和|平成|昭和)(\d{1,2})[./](\d{1,2})[./](\d{1,2})(?![\d.])")
_BARE_YEAR = re.compile(
    r"(?<![\d,.・第令平昭和成正治RH])(\d{1,2}(?:・\d{1,2})*)(?=年(?:度(?![目間]|以[内上]|[当あ]たり|につき)|\d{1,2}月(?!間)|中|分の(?:所得|確定)))"
)
_WESTERN = re.compile(r"(?<!\d)(?:19|20)\d\d(?=年)")

_DAY = r"[月火水木金土日祝休](?:[・、,](?:[月火水木金土日祝休]|振休|振替休日|祝日|休日))*"
_SLASH_DATE = re.compile(r"(?<![\d/.A-Za-z])(?:((?:19|20)\d\d)[/.])?(\d{1,2})(?(1)[/.]|/)(\d{1,2})(?![\d/]|\.\d)")
_DATE_BEFORE = re.compile(
    r"(?:締め?切り?|〆切|期限|期日|期間|日時|日程|日付|とき|[一-龥]日)(?:[はが:、\s]|$)+$|\d/\d+(?:\(.\))?(?:～|から|[、・])$"
)
_DATE_AFTER = re.compile(
    rf"\s?\({_DAY}\)|までに|以降|必着|消印|現在|時点|\s\d{{1,2}}[:時]|～\d{{1,2}}/\d{{1,2}}\({_DAY}\)"
)
_FRACTION_BEFORE = re.compile(r"(?:[額費用料率合]|[額費料]の|補助|助成|負担|割合)[はが:\s]*$")
_WEEKDAYS = re.compile(rf"(?:\({_DAY}\))+")
_SHORT_WEEKDAY = re.compile(r"(?<=[月火水木金土日]曜)(?![日一-龥ァ-ヶ])")
_DAY_NAMES = {**{day: day + "曜日" for day in "月火水木金土日"}, "祝": "祝日", "休": "休日", "振休": "振替休日"}

_CLOCK = r"(\d{1,2})(?::(\d\d)(?![\d:])|時(?![間限代期点]))"
_TIME = re.compile(rf"(?<![\d.第])(?<!\d:)(?:(\d{{1,2}})(?=～\d{{1,2}}時(?![間限]))|{_CLOCK})")
_AFTERNOON = re.compile(r"(?<![\d.:])(?:1[3-9]|2[0-3])(?::\d\d|時(?![間限]))")
_HALF_DAY = re.compile(r"(?:午前|午後|[朝昼夜晩]の?|夕方の?|夜間|[AaPp]\.?[Mm]\.?)\s?$")
_NOT_A_TIME = re.compile(r"(?:所要|合計|記録|タイム|再生|比率|割合|縮尺|倍率|勤務時間数)[^\d。]{0,5}$")
_NOT_A_TIME_AFTER = re.compile(r"の?(?:割合|比率|比|方向)|\s?[AaPp]\.?[Mm]|に(?:薄め|希釈)|で(?:薄め|希釈|混)")
_RANGE_END = re.compile(r"(?:\d+分|半)?\s?(?:～|から|[-–－])\s?(\d{1,2})[:時]")

_UNIT = r"年度|年生|年|月|日|時|分|歳|円|級|ページ|階"
_DATE = r"(?:[同翌]?(?:\d{1,4}年度?)?(?:\d{1,2}月(?:[上中下]旬|末日?)?)?(?:\d{1,2}日)?(?<=[年度月旬末日])|(?:毎週|第\d)*[月火水木金土日]曜日)(?:\([^()\d]{1,12}日\))?"
_HOUR = r"(?:翌?(?:午前|午後|昼の)?\d{1,2}時(?!間)(?:\d{1,2}分|半)?|正午)"
_AMOUNT = r"(?:満|小学|中学|高校)?[\d,]+(?:[万千][\d,]*){0,2}(?:年生|歳(?:\d+[カか]月)?|円|級|ページ|階|分|[カか]月)"
_POINT = rf"(?:{_AMOUNT}|(?=[\d同翌毎第月火水木金土日]){_DATE}(?:\s?{_HOUR})?|{_HOUR})(?:頃|ごろ)?"
_FIRST = re.compile(
    rf"(?:(?<![\d,.])(?<!\d:)([\d,]+)|(?:(?<![一-龥\d])|(?<=毎週))([月火水木金土日])|{_UNIT}|半|旬|末|頃|ごろ|正午|日\))\s?$"
)
_LAST = re.compile(rf"\s?({_POINT})")
_ENDS_IN_TIME = re.compile(r"(?:[時分半]|正午|頃|ごろ)\s?$")
_DAY_THEN_TIME = re.compile(r"(.*?日\)?)\s?(?:午[前後]|昼の|正午|\d+時)")
# 2～3日 and 10～20分 are rough amounts, not a first and a last.
_DURATION = re.compile(r"\d{1,3}(?:日|分|年|カ月|か月)")
_RANGE_CLOSERS = {
    r"(?:\([^()]{1,8}\))?まで": "",
    r"の間|\(必着\)に": "まで",
    "に|のみ|だけ": "までの間",
    "生まれ": "までの",
    "必着|消印": "まで、",
}


class Calendar:
    """Rewrites the dates of one document, remembering the years that it has named."""

    def __init__(self) -> None:
        self._years: set[tuple[int, int]] = set()

    def steps(self) -> Iterator[Callable[[str], list[Edit]]]:
        """The rewrites in order, each to be run on the result of the one before."""
        for find in (self._eras, self._bare_years, _slash_dates, _weekdays, _times, _ranges):
            yield partial(_in_own_width, find)

    def years(self, text: str) -> list[tuple[int, int, str | None]]:
        """Each era year and bare year of a text, with its Western year if the document has settled it."""
        narrow = text.translate(_NARROW)
        eras = [edit[:3] for edit in self._eras(narrow)]
        resolved = {edit.start: edit.text for edit in self._bare_years(narrow)}
        return [*eras, *((*bare.span(), resolved.get(bare.start())) for bare in _BARE_YEAR.finditer(narrow))]

    def _western(self, era: str, year: str) -> str:
        number = 1 if year == "元" else int(year) if year.isdigit() else kanjize.kanji2number(year)
        self._years.add((_ERAS[era], number))
        return str(_ERAS[era] + number)

    def _eras(self, text: str) -> Iterator[Edit]:
        self._years |= {(int(year) // 100 * 100, int(year) % 100) for year in _WESTERN.findall(text)}
        for match in _ERA_YEAR.finditer(text):
            first, era, years, unit, inner, fiscal, later = match.groups()
            try:
                western = "".join(
                    part if index % 2 else self._western(era, part)
                    for index, part in enumerate(re.split("([・、～])", years))
                )
            except ValueError:
                continue
            if {first, inner, later} <= {None, western}:
                is_fiscal = "度" in match[0] if unit is not None else fiscal
                yield Edit(*match.span(), western + ("年度" if is_fiscal else "年"), "era")
        for match in _ERA_DATE.finditer(text):
            yield Edit(*match.span(), f"{self._western(match[1], match[2])}年{int(match[3])}月{int(match[4])}日", "era")

    def _bare_years(self, text: str) -> Iterator[Edit]:
        for match in _BARE_YEAR.finditer(text):
            years = [int(year) for year in match[0].split("・")]
            origins = {origin for origin, seen in self._years if abs(seen - years[0]) <= _NEAR}
            if len(match[0]) == 2 and match[0][0] == "0" and re.search(r"20\d\d年", text[: match.start()]):
                origins = {2000}
            # The end of 令和3年度～7年度 is in the era of its start.
            if start := re.search(r"(\d{4})年度?(?:\d+月)?(?:\d+日)?(?:～|から)$", text[: match.start()]):
                origins = {
                    origin for origin, seen in self._years if origin + seen == int(start[1]) and seen < years[0]
                } or origins
            if len(origins) == 1:
                origin = origins.pop()
                yield Edit(*match.span(), "・".join(str(origin + year) for year in years), "era")


def mentions_dates(text: str) -> bool:
    """A quick test that spares most sentences the rewrites."""
    return bool(_WORTH_READING.search(text))


def _in_own_width(find: Callable[[str], Iterator[Edit]], text: str) -> list[Edit]:
    """Read full-width and half-width alike, and write digits as wide as those that were there."""
    return sorted(
        edit._replace(text=edit.text.translate(_WIDE)) if re.search("[０-９]", text[edit.start : edit.end]) else edit
        for edit in find(text.translate(_NARROW))
    )


def _slash_dates(text: str) -> Iterator[Edit]:
    for match in _SLASH_DATE.finditer(text):
        year, month, day = match[1], int(match[2]), int(match[3])
        before = text[max(0, match.start() - 20) : match.start()]
        could_be_fraction = month < day <= 10
        in_phrase = not could_be_fraction and text.startswith(("から", "まで", "～", "に", "は"), match.end())
        dated = in_phrase or _DATE_BEFORE.search(before) or _DATE_AFTER.match(text, match.end())
        if 1 <= month <= 12 and 1 <= day <= 31 and (year or dated and not _FRACTION_BEFORE.search(before)):
            yield Edit(*match.span(), f"{year + '年' if year else ''}{month}月{day}日", "date")


def _weekdays(text: str) -> Iterator[Edit]:
    for match in _WEEKDAYS.finditer(text):
        days = re.findall(r"[^()・、,]+", match[0])
        names = "・".join(_DAY_NAMES.get(day, day) for day in days)
        before, after = text[max(0, match.start() - 4) : match.start()], text[match.end() : match.end() + 3]
        if re.search(r"\d日?\s?$", before) and not re.search(r"第\d$|・\d$", before):
            yield Edit(*match.span(), f"({names})", "weekday")
        # With no date before it, 期間(日) gives a unit and 水(水) a reading.
        elif (
            len(days) > 1
            or re.search(r"毎週$|\d$|\)[～・]$|日[～・]$", before)
            or after.startswith(("～(", "・("))
            or (before.endswith(("、", "。")) and re.match(r"は|\d", after))
        ):
            gap = " " if re.search(r"[一-龥ァ-ヶー](?<!毎週)$", before) else ""
            yield Edit(*match.span(), gap + names + ("を" if after.startswith(("除", "含")) else ""), "weekday")
    for match in _SHORT_WEEKDAY.finditer(text):
        yield Edit(match.start() - 1, match.end(), "曜日", "weekday")


def _times(text: str) -> Iterator[Edit]:
    stated = False
    for match in _TIME.finditer(text):
        digits, minutes = match[1] or match[2], match[3]
        hour, before = int(digits), text[max(0, match.start() - 12) : match.start()]
        if (
            hour > 24
            or int(minutes or 0) > 59
            or _NOT_A_TIME.search(before)
            or _NOT_A_TIME_AFTER.match(text, match.end())
        ):
            continue
        clock = f"時{int(minutes)}分" if minutes and int(minutes) else "時"
        named = _HALF_DAY.search(before)
        stated = stated or bool(named)
        until = _RANGE_END.match(text, match.end())
        # 5時 may be either; it is morning when the writer is seen to count to 24.
        counts_to_24 = (
            digits[0] == "0"
            or before.endswith("翌")
            or (hour >= 5 and bool(_AFTERNOON.search(text)))
            or bool(until and int(until[1]) >= 12)
            or (hour >= 8 and bool(minutes or until))
        )
        if named:
            new = f"{hour - 12 if 12 < hour < 24 and named[0].startswith('午後') else hour}{clock}"
        elif 12 < hour < 24:
            new = f"午後{hour - 12}{clock}"
        elif hour == 12 and not re.search(r"午後|夜|深夜", text[: match.start()]):
            new = f"昼の12{clock}"
        elif (
            hour < 12
            and not stated
            and (counts_to_24 or re.search(r"午前|\d(?::\d\d|時)(?:\d+分|半)?～$", before) and hour >= 8)
        ):
            new = f"午前{hour}{clock}"
        else:
            new = f"{hour}{clock}"
        if new != match[0]:
            yield Edit(*match.span(), new, "time")


def _ranges(text: str) -> Iterator[Edit]:
    for tilde in re.finditer("～", text):
        at = tilde.start()
        before = text[max(0, at - 16) : at]
        first, following = _FIRST.search(before), _LAST.match(text, at + 1, at + 60)
        following = following if following and following[1] else None
        if first and following:
            yield from _closed_range(text, at, before, first, following)
        elif first and not first.lastindex and not re.match(r"\s?\w", text[at + 1 : at + 3]):
            yield Edit(at, at + 1, "から、" if re.match(r"\(\d\)", text[at + 1 : at + 4]) else "から", "range")
        elif (
            following
            and re.search(r"(?:^|[:(\s])$", before)
            and not re.match("[一-龥ァ-ヶ]|まで", text[following.end() :])
        ):
            yield Edit(at, at + len(following[0].rstrip()) + 1, following[1].rstrip() + "まで", "range")


def _closed_range(text: str, at: int, before: str, first: re.Match[str], following: re.Match[str]) -> Iterator[Edit]:
    (number, day), last = first.groups(), following[1].rstrip()
    # In 11日～26日 8時～20時 the first range ends at the day.
    has_hours = re.match(r"\s?(?:～|から)", text[following.end() : following.end() + 3])
    if has_hours and not _ENDS_IN_TIME.search(before) and (day_then_time := _DAY_THEN_TIME.match(last)):
        last = day_then_time[1]
    # 4月17日～毎週木曜日 has a first day and no last.
    if last.startswith("毎週") and not first.lastindex and "毎週" not in before:
        yield Edit(at, at + 1, "から", "range")
        return
    end = following.start(1) + len(last)
    unit = re.match(rf"(?:午[前後]|昼の)?[\d,]+([万千]?(?:{_UNIT}))", last)
    closer = next((closer for word, closer in _RANGE_CLOSERS.items() if re.match(word, text[end : end + 14])), None)
    is_rough = _DURATION.fullmatch(last) and not re.search(r"\d月[\d・、]*(?:日(?:\(.{3}\))?)?\s?$|曜日\)$", before)
    runs_on = closer is None and re.match(r"(?!午[前後])[一-龥ァ-ヶ]|[ほぐく][どら]|[□◇○△]\d", text[end : end + 2])
    if is_rough or runs_on or (number and not unit) or (day and "曜" not in last[:2]):
        return
    own_unit = unit[1] if number and unit else "曜日" if day else ""
    yield Edit(at - len(before) + len(before.rstrip()), following.start(1), own_unit + "から", "range")
    if closer != "":
        yield Edit(end, end, closer or "まで", "range")

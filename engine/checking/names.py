"""The closed list of headings that name a column. Letters such as d, u, v and z mean too much."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from engine.checking.written import without_markup
from engine.learning.worksheet import NEURON

# In English, Spanish, Portuguese, French, German, Indonesian, Russian, Chinese and Japanese.
_SPELLINGS = {
    "step": "steps?|paso|passo|etape|schritt|langkah|шаг|步骤|ステップ",
    "epoch": "epochs?|ep|epoca|epoque|epoche|эпоха|轮次|エポック",
    "row": "row|pattern|sample|example|patron|muestra|amostra|exemple|muster|错分点|误分类点",
    "count": "#|n|no|nr|cnt|count|k|iter|iteration|iteracion|iteracao|iterasi"
    "|итерация|次数|迭代次数",
    "t": "t|yd|ytrue|label|class|(target|desired|expected|true)(output|value|label)?([tdy]|yd)?"
    "|(salida)?(deseada|esperada)|(saida)?(desejada|esperado)|cible|soll|ziel|цель|目标|期望输出",
    "net": "net|netinput|yin|sum|weightedsum|suma|soma|somme|summe|сумма"
    "|[wx][*]?[wx]([+]b|-theta)?",
    "y": "ya|yhat|ypred|pred|predicted(output)?|prediction|actualoutputy?|guess|fnet|fyin"
    "|ist|prediccion|预测",
    "output": "y|outputy?|out|actual|salida|saida|sortie|ausgabe|keluaran|выход|输出|出力",
    "activation": "activation",
    "error": "e|err|errors?|mistakes|erro|erreur|fehler|ошибка|误差|誤差",
    "t-y": "[td]-y|[ty]-yhat",
    "b": "b|w?bias|sesgo|vies|biais|смещение|偏置|バイアス",
    "theta": "theta|th|threshold|umbral|limiar|seuil|schwelle|schwellwert|порог|阈值|閾値",
    "rate": "(learning)?rate|lr|eta|η|alpha|α",
}
_INPUT = "x|inputs?|entradas?|entrees?|eingaben?|masukan|вход|输入|入力"
_WEIGHT = "w|weights?|pesos?|poids|gewichte?|bobot|веса?|权重|重み"
_NEW = (
    r"new|after|final|updated|nuev[oa]s?|nov[oa]s?|nouveaux?|neue?s?|baru|новы[йе]|新"
    r"|['′*]|\([a-z]\+1\)"
)
_OLD = r"(?<!thresh)old|before|initial|current|previous|anterior|lama"
_CHANGE = "delta|changein|change|cambio|perubahan|[δ∆]"
WEIGHT = re.compile(rf"(?:new |old )?(w\d*|b|theta)(_({NEURON}))?")


def _folded(heading: str) -> str:
    text = without_markup(heading).casefold().replace("ŷ", "yhat").replace("θ", "theta")
    letters = (c for c in unicodedata.normalize("NFKD", text) if not "\u0300" <= c <= "\u0305")
    return re.sub(r"[\s_.:·]", "", unicodedata.normalize("NFC", "".join(letters)))


@lru_cache(maxsize=4096)
def name_of(heading: str, group: str = "") -> str | None:
    """As --columns has it. `group` is the heading above, such as `New weights` or `Change`."""
    text = _folded(heading).partition("=")[0]  # a formula's name comes first
    # As in `Target (t)`: the words, and then what stands in brackets, unless that is a formula.
    words, _, symbol = text.removesuffix(")").partition("(")
    name = _name(text.replace("(", "").replace(")", "") if words == "f" else text)
    if not name and (not re.search(r"[-+*/^]", symbol) or _name(symbol) in ("t", "y", "t-y")):
        name = _name(words)
    if name == "output" and _name(symbol) in ("t", "y"):
        return _name(symbol)
    if not (name and WEIGHT.fullmatch(name)) or " " in name:
        return name
    if re.search(_CHANGE, above := _folded(group)):
        return f"d{name}"
    return _timed(name, above)


def name_among(heading: str, neurons: Sequence[str]) -> str | None:
    """Of a heading that ends in its neuron's name, such as `Δw1 h2`."""
    text = _folded(heading)
    for neuron in filter(text.endswith, neurons):
        stem = text.removesuffix(neuron)
        if name := "error" if stem in ("delta", "δ") else name_of(stem):
            name = {"error": "e", "output": "y"}.get(name, name) + f"_{neuron}"
            return {"t_o": "t", "y_o": "y"}.get(name, name.replace("y_h", "h"))
    return None


def unnumbered(name: str) -> str:
    """The vector that a cell is part of: `w` for `w1`, and `w_h2` for `w1_h2`."""
    return re.sub(r"(?<=[xw])\d+", "", name)


def _timed(name: str, text: str) -> str:
    return ("new " if re.search(_NEW, text) else "old " if re.search(_OLD, text) else "") + name


def _name(text: str) -> str | None:
    for name, spellings in _SPELLINGS.items():
        if re.fullmatch(spellings, text):
            return name
    if numbered := re.fullmatch(rf"(?:({_INPUT})|{_WEIGHT})(\d{{0,4}}|[a-c](?<=w.))", text):
        number = {"a": "1", "b": "2", "c": "3"}.get(numbered[2], numbered[2])
        return None if text == "wb" else ("x" if numbered[1] else "w") + number
    if re.fullmatch(r"tr\d+", text):
        return text
    if (bare := re.sub(rf"\(?(?:{_NEW}|{_OLD}|(?<=\()[knt](?=\)))\)?", "", text)) != text:
        return _timed(weight, text) if (weight := _weight(bare)) else None
    if part := re.fullmatch(rf"(?:(kept|pocket)|{_CHANGE}|d)(.+)", text):
        weight = _weight(part[2])
        return weight and ("kept_" if part[1] else "d") + weight
    return None


def _weight(text: str) -> str | None:
    name = "w2" if text == "wb" else _name(text)
    return name if name and WEIGHT.fullmatch(name) and " " not in name else None

"""Dark and light colours, and the style sheet made from them."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from falldamage import Outcome
from falldamage.files.library import data_path


@dataclass(frozen=True)
class Colors:
    canvas: str
    panel: str
    raised: str
    field: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    selection: str
    safe: str
    hurt: str
    dead: str
    warning_fill: str
    rock: str
    water: str
    series: tuple[str, ...]

    def of(self, outcome: Outcome) -> str:
        return {Outcome.SAFE: self.safe, Outcome.HURT: self.hurt, Outcome.DEAD: self.dead}[outcome]


DARK = Colors(
    canvas="#1b1d22",
    panel="#24272e",
    raised="#2f333c",
    field="#17191d",
    border="#3a3f4a",
    text="#e6e8ec",
    muted="#9ca3b0",
    faint="#666d7a",
    accent="#5aa7ff",
    on_accent="#0d1826",
    selection="#2f4a6d",
    safe="#3fc39c",
    hurt="#f2b134",
    dead="#f76b7d",
    warning_fill="#3a3427",
    rock="#474d59",
    water="#3d8fd1",
    series=("#b18cff", "#6fd3f2", "#ff9ad5", "#b5dc6a", "#ffa070", "#8fa8ff", "#d9c79a", "#7fe0c8"),
)
LIGHT = Colors(
    canvas="#ffffff",
    panel="#f2f3f6",
    raised="#e2e5ea",
    field="#ffffff",
    border="#c6cbd4",
    text="#1d2129",
    muted="#59616f",
    faint="#9aa1ad",
    accent="#1868cf",
    on_accent="#ffffff",
    selection="#cde1fb",
    safe="#0a7a5a",
    hurt="#9a6000",
    dead="#c8233c",
    warning_fill="#fdf3dc",
    rock="#a9b0bc",
    water="#3d8fd1",
    series=("#7440d6", "#087ea4", "#bd2d87", "#557d0c", "#c4501a", "#3d55c9", "#7d6730", "#0c7f76"),
)
_current = DARK


def colors() -> Colors:
    return _current


def series_color(slot: int) -> str:
    return _current.series[slot % len(_current.series)]


def tint(color: str, alpha: float) -> QColor:
    result = QColor(color)
    result.setAlphaF(alpha)
    return result


@cache
def mixed(ground: str, color: str, share: float) -> QColor:
    """As `tint` over `ground`, but opaque, which fills a large area several times faster."""
    pairs = zip(QColor(ground).getRgbF(), QColor(color).getRgbF(), strict=True)  # type: ignore[call-overload]
    return QColor.fromRgbF(*(under + (over - under) * share for under, over in pairs))


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(data_path(f"resources/icons/{name}.svg")))


def choose_theme(choice: str) -> None:
    """`choice` is "system", "dark" or "light". A system that states no preference gets dark."""
    global _current
    system_is_light = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Light
    _current = LIGHT if choice == "light" or (choice != "dark" and system_is_light) else DARK


def apply_theme() -> None:
    """Style every widget in the chosen colours."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    template = Template(data_path("resources/style.qss").read_text(encoding="utf-8"))
    sheet = template.substitute(asdict(_current), icons=data_path("resources/icons").as_posix())
    if sheet != app.styleSheet():
        app.setPalette(_palette(_current))
        app.setStyleSheet(sheet)


def _palette(shades: Colors) -> QPalette:
    role, palette = QPalette.ColorRole, QPalette(QColor(shades.raised), QColor(shades.panel))
    for color, roles in [
        (shades.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (shades.field, (role.Base,)),
        (shades.raised, (role.AlternateBase, role.ToolTipBase)),
        (shades.selection, (role.Highlight,)),
        (shades.accent, (role.Link, role.Accent)),
        (shades.muted, (role.PlaceholderText,)),
    ]:
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(shades.faint))
    return palette

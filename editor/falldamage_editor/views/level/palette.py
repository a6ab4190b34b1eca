"""The colours of a level: of each outcome, finding, role and height. And the pens, fonts and sheets to draw with."""

from math import ceil

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QImage, QPen, QPixmap

from falldamage.model.levels import Role
from falldamage_editor.state.level.priced import PricedLevel
from falldamage_editor.widgets.colors import colors, mixed, tint


def outcome_color(outcome: int) -> str:
    shades = colors()
    return (shades.safe, shades.hurt, shades.dead, shades.series[2], shades.muted)[outcome]


def ledge_color(priced: PricedLevel, ledge: int) -> str:
    return outcome_color(priced.prices.outcome[ledge])


def finding_color(kind: str) -> str:
    shades = colors()
    by_kind = {
        "level-incomplete": shades.muted,
        "point-lost": shades.muted,
        "bad-spawn": shades.dead,
        "no-way": shades.dead,
        "goal-unreached": shades.hurt,
        "trap": shades.series[0],
        "forced-damage": shades.hurt,
        "skipped": gate_color(),
        "shortcut": shades.series[1],
        "deadly": shades.dead,
        "bottomless": shades.series[2],
    }
    return by_kind.get(kind, shades.series[4])


def way_color(name: str) -> str:
    return colors().accent if name == "cheapest" else finding_color("shortcut")


def link_color() -> str:
    return colors().series[3]


def gate_color() -> str:
    """Of gates, their keys and places to visit, and of the finding that a place is skipped."""
    return colors().series[4]


def surprise_color() -> str:
    """That of the link that it may become."""
    return link_color()


def spring_color() -> str:
    return colors().series[2]


def region_color(role: Role, has_surface: bool = False) -> str:
    """For an outline and a name, so it is stronger than `role_color`."""
    shades = colors()
    by_role = {
        Role.KILL: shades.dead,
        Role.WATER: shades.series[1],
        Role.BOUNCE: spring_color(),
        Role.IGNORE: shades.muted,
    }
    return shades.series[6] if has_surface else by_role.get(role, shades.text)


def role_color(role: Role) -> QColor:
    shades = colors()
    return {
        Role.SOLID: QColor(shades.rock),
        Role.ONE_WAY: mixed(shades.rock, shades.muted, 0.6),
        Role.WATER: mixed(shades.canvas, shades.water, 0.5),
        Role.NO_FALL_DAMAGE: mixed(shades.canvas, shades.series[6], 0.65),
        Role.LADDER: mixed(shades.canvas, shades.series[6], 0.45),
        Role.MOVING: mixed(shades.rock, shades.series[1], 0.5),
        Role.BOUNCE: tint(spring_color(), 0.45),  # it often lies in the ground, so it is drawn over that
        Role.KILL: mixed(shades.canvas, shades.dead, 0.3),
        Role.IGNORE: QColor(shades.border),
    }[role]


def surface_color() -> str:
    """Of a part with a landing modifier, such as hay."""
    return "#c9a94e"


def height_colors() -> tuple[str, str]:
    """Of the lowest and the highest floor. Higher is lighter in both themes."""
    return ("#475877", "#c6c2b8") if QColor(colors().canvas).lightness() < 128 else ("#b0bdd6", "#f1ece1")


def hairline(color: QColor | str, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    pen = QPen(QColor(color), width, style)
    pen.setCosmetic(True)
    return pen


def blank_image(width: int, height: int, ratio: float, color: str) -> QImage:
    image = QImage(round(width * ratio), round(height * ratio), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill(QColor(color))
    return image


def clear_pixmap(width: float, height: float, ratio: float) -> QPixmap:
    pixmap = QPixmap(ceil(width * ratio), ceil(height * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


def shortened(name: str, longest: int = 24) -> str:
    """To fit on one line of a tag."""
    name = " ".join(name.split())
    return name if len(name) <= longest else name[: longest - 1] + "…"


def sized(font: QFont, pixels: int) -> QFont:
    font = QFont(font)
    font.setPixelSize(pixels)
    return font

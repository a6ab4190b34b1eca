"""The drop panel: choose a drop, read what it costs and why, and watch it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from falldamage import Outcome, Surface
from falldamage.model.fields import FieldSpec
from falldamage.model.units import points, short
from falldamage.simulation.drop import Playback
from falldamage_editor.state.bindings import Binding, DropBinding
from falldamage_editor.state.endings import CHOSEN, Ending, ending_of
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.views.drop.stage import DropStage, aftermath_seconds
from falldamage_editor.widgets.basics import (
    Foldout,
    LineLabel,
    Paragraph,
    button,
    column,
    icon_button,
    row,
    scrolling,
    set_tone,
)
from falldamage_editor.widgets.choice import Choice
from falldamage_editor.widgets.clock import AnimationClock
from falldamage_editor.widgets.form import Form
from falldamage_editor.widgets.judge_choice import JudgeChoice
from falldamage_editor.widgets.meter import Meter
from falldamage_editor.widgets.name_choices import FloorChoice, ModifiersChoice
from falldamage_editor.widgets.text_field import finish_typing
from falldamage_editor.widgets.view import View

_SCRUB_STEPS = 200
_GLIDE_ROWS = ("glide_at", "let_go_at")


class DropView(View):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Drop")
        self.player = AnimationClock(self)
        self.player.moved.connect(self._show_moment)
        self.stage, self.meter = DropStage(workspace), Meter()
        self.health = LineLabel()
        self.health.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.headline, self.figures = LineLabel(), LineLabel("muted")
        self.reason = Paragraph(least_lines=3)  # so that the picture seldom has to resize
        self.checkpoint = button(
            "To checkpoint",
            lambda: self.player.seek(0),
            help="Go back to the last checkpoint. A lone drop's is its start.",
        )
        self._build_forms()
        self._build_transport()
        self.title = LineLabel("heading")
        heading = row(self.title, self.checkpoint, self.health, grow={self.title: 1, self.health: 1})
        self.checkpoint.hide()
        heading.addStrut(self.checkpoint.sizeHint().height())  # so that nothing jumps when it is shown
        content = column(
            heading,
            self.meter,
            self.stage,
            row(self.scrubber, self.speed, self.skip),
            self.play_button,
            column(self.headline, self.reason, self.figures, spacing=2),  # above the form, so that it is always in view
            self.form,
            Foldout("Health, air jump and rescue", self.more, "drop_more"),
            self.more,
            margins=(12, 6, 12, 6),
            spacing=5,
            grow={self.stage: 1},
        )
        self.setLayout(column(scrolling(content)))
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("Health, air jump and rescue") + 90)

    def _build_forms(self) -> None:
        self.form, self.more = Form("Start Health"), Form("Start Health")
        self.form.add("height", DropBinding(self.workspace, "height"))
        floor = FloorChoice(self.workspace)
        self.form.add("surface", floor.binding, field=floor)
        self.form.add("water_depth", DropBinding(self.workspace, "water_depth"))
        modifiers = DropBinding(self.workspace, "modifiers")
        self.form.add(
            "modifiers", modifiers, field=ModifiersChoice(self.workspace, modifiers, lambda: self.workspace.variant)
        )
        self.form.add("jump", DropBinding(self.workspace, "jump"))
        ending = Binding(
            FieldSpec("Ends with", "A move that the player makes just above the floor."),
            lambda: ending_of(self.workspace.drop),
            lambda chosen: self.workspace.set_drop(**CHOSEN[chosen]),
        )
        self.form.add("ending", ending, options=[])
        for name in _GLIDE_ROWS:
            self.form.add(name, DropBinding(self.workspace, name))
        judge = JudgeChoice(self.workspace)
        self.form.add("judge", judge.binding, field=judge)
        for name in ("health", "air_jump_at", "rescue_at"):
            self.more.add(name, DropBinding(self.workspace, name))

    def _build_transport(self) -> None:
        self.play_button = button("", self.play, "primary")
        self.scrubber = QSlider(Qt.Orientation.Horizontal)
        self.scrubber.setMaximum(_SCRUB_STEPS)
        self.scrubber.setAccessibleName("Moment in the drop")
        self.scrubber.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.scrubber.actionTriggered.connect(
            lambda: self.player.seek(self.scrubber.sliderPosition() / _SCRUB_STEPS * self.player.duration)
        )
        spec = FieldSpec("Playback speed", "")
        speed = Binding(spec, lambda: self.player.speed, lambda value: setattr(self.player, "speed", value))
        self.speed = Choice(speed, [(value, f"{value:g}×") for value in (1, 0.5, 0.25, 0.1)])
        self.speed.fit_contents()
        self.speed.setToolTip(spec.label)
        self.skip = icon_button("skip", "Skip to the result", lambda: self.player.seek(None))

    def play(self) -> None:
        if finish_typing() and self.stage.playback:
            self.player.toggle()

    def refresh(self) -> None:
        workspace, units = self.workspace, self.workspace.preset.units
        offered = (workspace.character.modifiers, workspace.endings)
        if self._cache.is_new("settings", (workspace.drop, units, workspace.game, workspace.variant, offered)):
            self._show_settings()
        playback = workspace.playback()
        runs = isinstance(playback, Playback)
        for control in (self.play_button, self.scrubber, self.skip):
            control.setEnabled(runs)
        self.stage.show_drop(playback if isinstance(playback, Playback) else None)
        if isinstance(playback, Playback):
            result = playback.result
            self.player.duration = result.air_time + aftermath_seconds(playback)
            figures = f"{units.length(result.fall_height)} · {units.speed(result.landing_speed)}"
            self._say(playback.headline, result.outcome.value, result.reason, f"{figures} · {short(result.air_time)} s")
        else:
            self._say("The drop cannot run", "hurt", playback, "")
        played = playback.result if isinstance(playback, Playback) else playback
        if self._cache.is_new("result", played):  # an edit shows its result at once
            self.player.seek(None)

    def _show_settings(self) -> None:
        workspace, units = self.workspace, self.workspace.preset.units
        self.form.rows["water_depth"].set_visible(workspace.drop.surface is Surface.WATER)
        self.form.rows["modifiers"].set_visible(bool(workspace.character.modifiers) and not workspace.game)
        self.form.rows["ending"].field.set_options([(ending, ending.value) for ending in workspace.endings])
        self.form.rows["ending"].set_visible(len(workspace.endings) > 1)
        for name in _GLIDE_ROWS:
            self.form.rows[name].set_visible(ending_of(workspace.drop) is Ending.GLIDE)
        self.form.refresh(units)
        self.title.setText(f"DROP · {workspace.variant}" if workspace.variant and not workspace.game else "DROP")
        self.more.refresh(units)

    def _say(self, headline: str, tone: str, reason: str, figures: str) -> None:
        self.headline.setText(headline)
        set_tone(self.headline, tone)
        self.reason.setText(reason)
        self.figures.setText(figures)

    def _show_moment(self) -> None:
        playback, time = self.stage.playback, self.player.time
        if time != self.stage.time:
            self.stage.time = time
            self.stage.update()
        self.play_button.setText("Pause  (Space)" if self.player.playing else "▶\ufe0e  Drop  (Space)")
        self.scrubber.setValue(_SCRUB_STEPS if time is None else round(time / self.player.duration * _SCRUB_STEPS))
        self.checkpoint.setVisible(time is None and playback is not None and playback.result.outcome is Outcome.DEAD)
        if playback is None:
            self.meter.show_health(0, 0)
            self.health.setText("")
            return
        landed = time is None or time >= playback.result.air_time
        left, full = playback.result.health if landed else playback.start_health, playback.full_health
        self.meter.show_health(left / full, playback.start_health / full)
        self.health.setText(f"{points(left, full)} / {points(full)}")

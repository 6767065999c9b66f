"""The Lesson menu."""

from functools import partial

from PySide6.QtWidgets import QWidget

from gemviz.files.resources import LESSONS
from gemviz.state.document.lessons import MAX_LESSON_STEPS, LessonPlayer, LessonStep
from gemviz.ui.commands import ChangingMenu, Command, Menu
from gemviz.ui.file_commands import FileCommands
from gemviz.ui.lessons.bar import ABOUT_BACK, ABOUT_LEAVING, ABOUT_NEXT, ABOUT_RESET
from gemviz.ui.lessons.dialog import StepDialog

LONGEST_TITLE = 48


def lesson_menu(
    window: QWidget, player: LessonPlayer, files: FileCommands, worksheet: Command
) -> Menu:
    def steps() -> list[Command]:
        return [
            Command(f"{index + 1}. {_title(step)}", step.caption, partial(player.go_to, index))
            for index, step in enumerate(player.lesson.steps)
        ]

    def showing() -> LessonStep | None:
        return player.lesson.step

    def moving(text: str, by: int) -> Command:
        run = partial(player.move, by)
        enabled = partial(player.can_move, by)
        return Command(text, "Change this step's place in the lesson", run, enabled=enabled)

    return Menu(
        "&Lesson",
        [
            *(
                Command(each.title, each.about, partial(files.open_lesson, each))
                for each in LESSONS
            ),
            None,
            Command("&Next Step", ABOUT_NEXT, player.forward, enabled=showing),
            Command("&Previous Step", ABOUT_BACK, player.back, enabled=showing),
            Command("Re&set Step", ABOUT_RESET, player.reset, "Ctrl+Home", enabled=showing),
            ChangingMenu("&Go to Step", steps),
            Command("Lea&ve the Lesson", ABOUT_LEAVING, player.leave, enabled=showing),
            None,
            Command(
                "&Add Step…",
                f"Add the window as it is now, with a caption. Up to {MAX_LESSON_STEPS} steps.",
                lambda: StepDialog(window, player).open(),
                "Ctrl+T",
                enabled=lambda: player.has_room,
            ),
            Command(
                "&Edit Step…",
                "Change this step's words, or its state",
                lambda: StepDialog(window, player, showing()).open(),
                enabled=showing,
            ),
            moving("Move Step Earl&ier", -1),
            moving("Move Step &Later", 1),
            Command(
                "&Remove Step",
                "Remove this step. Undo brings it back.",
                player.remove,
                enabled=showing,
            ),
            None,
            worksheet,
        ],
    )


def _title(step: LessonStep) -> str:
    words = " ".join(step.caption.replace("*", "").replace("$", "").split())
    if len(words) > LONGEST_TITLE:
        words = words[:LONGEST_TITLE] + "…"
    return words.replace("&", "&&")

"""Every command of the app, with its shortcut. Menus, toolbars and panels share these."""

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from ...engine.charts.listing import VIEWS
from ...engine.core.grading import fires
from ...engine.synthetic.toys import TOYS
from ...engine.workflows.setup import DIGITS
from ..widgets.building_blocks import plain_tip
from ..widgets.theme import icon
from .app_state import AppState


class Actions:
    """The app's commands, as one `QAction` each. The features connect their own handlers to them."""

    def __init__(self, window: QWidget) -> None:
        def action(text: str, keys: str = "", icon_name: str = "", short: str = "") -> QAction:
            """Make an action. Spaces separate its shortcut ``keys``, and ``short`` is its text on buttons."""
            result = QAction(text, window)
            result.setShortcuts([QKeySequence(key) for key in keys.split()])
            if icon_name:
                result.setIcon(icon(icon_name))
            if short:
                result.setIconText(short)
            if keys:
                native = result.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                result.setToolTip(f"{text.replace('&', '').rstrip('…')} ({native})")
            window.addAction(result)
            return result

        self.find_species = action("&Find a species", "Ctrl+G", "search")
        self.validate = action("&Validate the detections", "", "yes", "Validate")
        self.occupancy = action("Detection &history for occupancy models", "", "export", "Occupancy")
        self.new = action("&New project…", "Ctrl+N", "new", "New")
        self.new_from_data = action("&New project from images or feature bags…")
        self.open = action("&Open a project…", "Ctrl+O", "open", "Open")
        self.open_file = action("Open a so&und file…", "Ctrl+Shift+O", "waveform")
        self.where_kept = action("&Where are this file's boxes kept?")
        self.keep_project = action("M&ake a project of this file…")
        self.import_kept = action("Import &boxes drawn on single files")
        self.example = action("&Try the example", "", "example")
        titles = {
            DIGITS: "Handwritten digits, as images",
            **{name: title for name, (title, _) in TOYS.items()},
        }
        self.examples = {name: action(title) for name, title in titles.items()}
        self.import_files = action("&Import labels or annotations…", "Ctrl+I", "import", "Import")
        self.inspect = action("Ins&pect a file…")
        self.summary = action("Summar&y of the recordings…")
        self.relink = action("Relin&k the recordings…")
        self.recording_settings = action("&Channel and time zone…")
        self.export_marks = action("&Annotations or detections…")
        self.export_detections = action("Export the listed detections…", "", "export", "Export")
        self.review_detections = action("Review the listed &detections", "Shift+R", "yes", "Review")
        self.discard_run = action("Remove this import's or scan's detections", "", "delete")
        self.clock_time = action("Show &clock time", "C")
        self.import_folder = action("Import a folder of &results…")
        self.import_species = action("Import a &species list…")
        self.import_model = action("Import a &model…", "", "import", "Import")
        self.reload = action("Re&load recordings", "F5")
        self.export_report = action("&Report…", "Ctrl+E", "export")
        self.export_rules = action("Rules as &CSV…", "Ctrl+Shift+E")
        self.export_label = action("This &label's sounds as WAV…")
        self.export_concept = action("This c&oncept's sounds as WAV…", "", "export")
        self.export_model = action("&Model file…", "", "export", "Export")
        self.export_bags = action("Export the &bags as ARFF…")
        self.close = action("&Close project", "Ctrl+W")
        self.quit = action("&Quit", "Ctrl+Q")

        self.undo = action("&Undo", "Ctrl+Z", "undo")
        self.redo = action("&Redo", "Ctrl+Shift+Z Ctrl+Y", "redo")
        self.draw = action("&Draw boxes", "D", "draw", "Draw")
        self.label_box = action("&Label the box", "T")
        self.delete_box = action("D&elete the box or verdict", "Del Backspace", "delete")
        self.find_similar = action("&Find more like this", "F", "similar", "More like this")
        self.species = action("&Species list…", "Ctrl+T")
        self.tune_boxes = action("&Tune box detection", "Ctrl+D")
        self.author = action("Your &name…")

        self.name_concept = action("&Name and note…", "F2", "name", "Name")
        self.merge_concept = action("&Merge with…")
        self.split_concept = action("&Split in two")
        self.noise = action("Mark as no&ise")
        self.pin_concept = action("&Pin")
        self.drop_sound = action("&Drop the selected sound", "X", "minus", "Drop")
        self.add_sound = action("&Add the selected sound", "A", "plus", "Add")
        self.cluster = action("&Cluster")

        self.new_rule = action("&New rule…", "Ctrl+R", "plus", "Rule")
        self.delete_rule = action("&Delete the rule", "", "delete")
        self.why = action("&Why, or why not?", "W")
        self.review = action("&Start reviewing", "R")
        self.list_clips = action("&List a few clips")
        self.yes = action("&Yes", "Y")
        self.no = action("&No", "N")
        self.unsure = action("&Unsure", "U")
        self.skip = action("S&kip", "S")
        self.replay = action("Play it &again", "G", short="Again")
        for each in (self.yes, self.no, self.unsure, self.drop_sound, self.add_sound):
            each.setAutoRepeat(False)  # A key that is held down must not judge sounds that nobody heard.

        self.learn = action("&Learn", "Ctrl+L", "learn")
        self.relearn = action("Learn this label &again", "Ctrl+Shift+L", "learn", "Relearn")
        self.settings = action("Learning &settings…", "Ctrl+,", "settings", "Settings")
        self.all_settings = action("&Method settings, with σ, λ and the bag operator…")
        self.cross_validate = action("Cross-&validate", "Ctrl+K", "scores")
        self.cancel = action("&Cancel", "Ctrl+.")
        self.views = {name: action(view.title) for name, view in VIEWS.items()}
        self.scan = action("&Scan a folder…", "Ctrl+Shift+S", "scan", "Scan")
        self.activity = action("&Activity by site and date…", "Ctrl+Shift+A", "scores", "Activity")
        self.reproduce = action("&Reproduce the papers…")

        self.play_clip = action("&Play on from the cursor, or stop", "Space", "play", "Play")
        self.play_view = action("Play what is in &view", "Shift+Space")
        self.play_box = action("Play the &box", "P", "box", "Box")
        self.play_song = action("Play the box's whole son&g", "Ctrl+Shift+P", "play", "Song")
        self.play_band = action("Play the box's b&and only", "Shift+P", "band", "Band")
        self.play_all = action("Play the concept's sounds in a &row", "Ctrl+P", "play", "Play in a row")
        self.loop = action("&Loop", "L", "loop")
        for each in (self.loop, self.clock_time, self.draw, self.noise, self.pin_concept):
            each.setCheckable(True)

        self.previous = action("&Previous recording", "Left", "previous")
        self.next = action("&Next recording", "Right", "next")
        self.previous_box = action("Previous box", "Shift+Left")
        self.next_box = action("Next box", "Shift+Right")
        self.earlier = action("&Earlier in the recording", "Ctrl+Left", "previous")
        self.later = action("&Later in the recording", "Ctrl+Right", "next")
        self.find = action("&Find a recording", "Ctrl+F", "search")
        self.clear = action("&Clear the rule and label", "Esc", "close")

        self.zoom_in = action("Zoom &in", "Ctrl++ Ctrl+=", "zoom-in")
        self.zoom_out = action("Zoom &out", "Ctrl+-", "zoom-out")
        self.zoom_fit = action("&Fit the clip", "Ctrl+0", "fit")
        self.reset_layout = action("&Reset layout")
        self.manual = action("&Manual", "Shift+F1")
        self.guide_pages = {
            "find-a-species": action("How to &find a species"),
            "learn-from-lists": action("How to &learn from lists"),
            "annotate-and-measure": action("How to a&nnotate and measure"),
            "report": action("How to &report what you found"),
        }
        """By the name of its file in the manual's guide, the action that opens a page."""
        self.words = action("&What the words mean")
        self.shortcuts = action("&Keyboard shortcuts", "F1")
        self.about = action("&About Earmark")
        # These act on what the workspace shows, or have keys that Find a species needs.
        self._of_workspace = {
            *(self.draw, self.label_box, self.delete_box, self.find_similar, self.tune_boxes, self.why),
            *(self.name_concept, self.merge_concept, self.split_concept, self.noise, self.pin_concept),
            *(self.drop_sound, self.add_sound, self.new_rule, self.delete_rule, self.review, self.list_clips),
            *(self.learn, self.relearn, self.cluster, self.play_all, self.find, self.clear),
            *(self.play_clip, self.play_view, self.play_box, self.play_song, self.play_band),
            *(self.previous, self.next, self.previous_box, self.next_box, self.earlier, self.later),
            *(self.zoom_in, self.zoom_out, self.zoom_fit),
        }

    def enable(self, state: AppState, busy: bool, *, guided: bool = False) -> None:
        """Enable only the actions that can be done now.

        ``busy`` is whether a long task is running, and ``guided`` whether Find a species hides the workspace.
        """
        snapshot, selection = state.snapshot, state.selection
        concept, model = state.concept, state.model
        opened = snapshot is not None
        analysed = state.findings is not None and not busy
        readable = state.track is not None
        audio = state.findings is not None and state.audible
        has_labels = bool(model and model.labels)
        detected = snapshot is not None and len(snapshot.detections.found) > 0
        # Whether the selected sound matches the selected concept, or None unless both are selected.
        member: bool | None = None
        number = state.instance_number
        if state.findings and concept and number is not None:
            member = bool(fires(state.findings.matches[concept.id][number]))
        self.noise.setChecked(bool(concept and concept.noise))
        self.pin_concept.setChecked(bool(concept and concept.pinned))
        for action, entry in (
            (self.undo, snapshot.undoable if snapshot else None),
            (self.redo, snapshot.redoable if snapshot else None),
        ):
            action.setEnabled(bool(entry) and not busy)
            action.setToolTip(
                plain_tip(f"{action.iconText()}: {state.names.in_text(entry.summary)}") if entry else ""
            )
        corrections = (
            self.name_concept,
            self.merge_concept,
            self.split_concept,
            self.noise,
            self.pin_concept,
        )
        for allowed, group in (
            (opened and not busy, (self.import_species, self.import_model, self.species, self.cluster)),
            (readable and not busy, (self.draw, self.label_box, self.tune_boxes)),
            (state.annotation is not None and not busy, (self.delete_box,)),
            (analysed and state.fragment is not None, (self.find_similar,)),
            (analysed and concept is not None, corrections),
            (analysed and member is True, (self.drop_sound,)),
            (analysed and member is False, (self.add_sound,)),
            (analysed and bool(model and model.concepts), (self.new_rule,)),
            (analysed and selection.rule is not None, (self.delete_rule,)),
            (state.recording is not None and has_labels, (self.why,)),
            (analysed and audio and has_labels, (self.list_clips,)),
            ((analysed and audio and has_labels) or (detected and not busy), (self.review,)),
            (opened, (self.close, self.settings, self.all_settings, self.previous, self.next, self.find)),
            (
                opened and not busy,
                (self.learn, self.import_files, self.import_folder, self.reload, self.export_bags),
            ),
            (opened and not busy, (self.summary, self.relink)),
            (not busy and state.audible, (self.recording_settings, self.export_marks)),
            (opened, (self.scan, *self.views.values())),
            (state.audible, (self.activity,)),
            (opened or not busy, (self.find_species,)),
            (state.audible and bool(snapshot and snapshot.detections.runs), (self.validate, self.occupancy)),
            (not busy, (self.new, self.open, self.inspect, self.example, *self.examples.values())),
            (not busy, (self.open_file, self.new_from_data)),
            (state.single_file and not busy, (self.where_kept, self.keep_project)),
            (state.audible and not state.single_file and not busy, (self.import_kept,)),
            (busy, (self.cancel,)),
            (analysed and has_labels, (self.cross_validate, self.export_report)),
            (state.model is not None and not busy, (self.export_rules, self.export_model)),
            (analysed and selection.label is not None, (self.relearn,)),
            (analysed and audio and selection.label is not None, (self.export_label,)),
            (analysed and audio and selection.concept is not None, (self.export_concept,)),
            (audio and selection.concept is not None, (self.play_all,)),
            (readable, (self.play_clip, self.play_view, self.earlier, self.later)),
            (state.recording is not None, (self.zoom_in, self.zoom_out, self.zoom_fit)),
            (state.bags is not None or readable, (self.previous_box, self.next_box)),
            (state.fragment is not None, (self.play_box, self.play_song, self.play_band)),
            (selection.label is not None, (self.clear,)),
        ):
            for action in group:
                action.setEnabled(allowed and not (guided and action in self._of_workspace))

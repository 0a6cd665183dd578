//! The editor's state, without its layout: what panels read, and where they send their commands.

mod canvas;
mod choosing;
mod comparison;
mod debugging;
mod device;
mod display;
mod jobs;
mod lighting;
mod opening;
mod playback;
mod preferences;
mod recovery;
mod rendering;
mod reproducing;
mod saving;
mod tones;
mod viewing;
mod viewpoint;
mod watching;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use sconce_renderer::gpu::Gpu;
use sconce_renderer::scene::WorldBox;

pub use choosing::{Choosing, Purpose};
pub use debugging::Pace;
pub use display::{Display, Shown};
pub use jobs::{Callback, Jobs};
pub use lighting::{sun_at_hour, sun_hour};
pub use preferences::Preferences;
pub use rendering::RenderOrder;
pub use tones::{BINS, Tones};
pub use viewing::{Edition, Side, Subject, TEXTURE_PANEL};
pub use viewpoint::Viewpoint;

use crate::cli::describe;
use crate::command::{Command, Session};
use crate::document::{Document, Id};
use crate::stage::{Class, Item, Library};

pub const VIEWPORT: &str = "Viewport";

/// What the editor takes from its surroundings.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub shader_dir: Option<PathBuf>,
    /// Where layouts and recent files are kept.
    pub config_dir: Option<PathBuf>,
    /// Where unsaved work is kept.
    pub state_dir: Option<PathBuf>,
    /// Use the desktop's file dialogs where it has them.
    pub desktop_dialogs: bool,
}

/// What a click or a drag in the viewport does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    Select,
    #[default]
    Move,
    Rotate,
    Scale,
    /// Puts the selected light where its highlight falls on the surface that is clicked.
    Highlight,
    /// Turns the selected light to the surface that is clicked.
    Aim,
    /// Focuses the lens on the surface that is clicked.
    Focus,
    /// Asks why the pixel that is clicked has its colour.
    Probe,
}

#[derive(Debug, Default)]
pub struct Tools {
    pub tool: Tool,
    pub local_axes: bool,
    pub snap: bool,
    pub hide_icons: bool,
    /// Read light under the cursor.
    pub meter: bool,
}

/// Something that must be answered before work goes on.
pub enum Dialog {
    /// The first choice is the default. Dismissing it does nothing.
    Question {
        title: String,
        text: String,
        choices: Vec<(&'static str, Callback)>,
    },
    ChooseFile(Choosing),
    RenderImage,
    /// With what is typed in it already.
    Palette(&'static str),
    Shortcuts,
}

/// What is asked of the window around the panels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    /// Brings the panel with this title forward, and opens it if need be.
    Panel(&'static str),
    /// Brings it forward only if it is open.
    Raise(&'static str),
    Workspace(&'static str),
    ResetLayout,
    Quit,
}

/// A line for the status bar.
pub struct Notice {
    pub text: String,
    pub level: log::Level,
    /// In egui's time.
    pub until: f64,
}

pub struct Workbench {
    session: Session,
    queue: Vec<Command>,
    /// Escape has undone a drag, whose button is still down.
    drag_is_cancelled: bool,
    /// What was open before the preview that is now showing.
    parked: Option<(Session, Viewpoint)>,
    /// What was open before, until the new scene has been seen to fit on the GPU.
    replaced: Option<(Session, Viewpoint)>,
    troubles: device::Troubles,
    recovery: recovery::Recovery,
    watching: watching::Watching,
    /// The session's edition when it was last looked at, and whether it was modified then.
    seen: (u64, bool),
    selection_bounds: (u64, WorldBox),
    /// Files that were dropped on the window, until a panel takes them.
    dropped: Option<(Vec<PathBuf>, f64)>,
    pub context: egui::Context,
    pub setup: Setup,
    pub display: Display,
    pub viewpoint: Viewpoint,
    pub viewing: viewing::Viewing,
    pub tools: Tools,
    pub playback: playback::Playback,
    pub jobs: Jobs,
    pub preferences: Preferences,
    /// The last is in front.
    pub dialogs: Vec<Dialog>,
    pub wishes: Vec<Wish>,
    pub notice: Option<Notice>,
    /// The item whose name the outliner should offer for typing.
    pub renaming: Option<Item>,
}

impl Workbench {
    pub fn new(context: &egui::Context, gpu: Arc<Gpu>, setup: Setup) -> Result<Self> {
        let jobs = Jobs::new(context);
        let mut nothing = Document::default();
        nothing.set(Id::ENVIRONMENT, crate::document::keys::DEFAULT_SUN, Some(false.into()));
        Ok(Self {
            session: Session::new(nothing, None, Library::default()),
            queue: Vec::new(),
            drag_is_cancelled: false,
            parked: None,
            replaced: None,
            troubles: Default::default(),
            recovery: recovery::Recovery::start(setup.state_dir.as_deref(), jobs.mailbox()),
            watching: watching::Watching::new(jobs.mailbox()),
            seen: (0, false),
            selection_bounds: (0, WorldBox::EMPTY),
            dropped: None,
            context: context.clone(),
            display: Display::new(context, gpu, setup.shader_dir.clone())?,
            viewpoint: Viewpoint::default(),
            viewing: Default::default(),
            tools: Tools::default(),
            playback: Default::default(),
            jobs,
            preferences: Preferences::load(setup.config_dir.as_deref()),
            setup,
            dialogs: Vec::new(),
            wishes: Vec::new(),
            notice: None,
            renaming: None,
        })
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn is_modified(&self) -> bool {
        if self.seen.0 == self.session.edition() { self.seen.1 } else { self.session.is_modified() }
    }

    /// The command is applied once the panels have had their turn, before the frame is drawn.
    pub fn emit(&mut self, command: Command) {
        self.queue.push(command);
    }

    /// Changes a scene that has just been opened. What results does not count as unsaved work.
    pub fn prepare(&mut self, change: impl FnOnce(&mut Session) -> Result<()>) -> Result<()> {
        let outcome = change(&mut self.session);
        self.session.mark_clean();
        outcome
    }

    pub fn selection(&self) -> Vec<Item> {
        self.session.selection().to_vec()
    }

    /// The selected items of some classes.
    pub fn selected(&self, classes: &[Class]) -> Vec<Item> {
        let fits = |item: &Item| classes.contains(&self.session.tree().class(self.session.document(), *item));
        self.session.selection().iter().copied().filter(fits).collect()
    }

    pub fn selected_lights(&self) -> Vec<Item> {
        let is_light = |item: &Item| self.session.tree().is_light(self.session.document(), *item);
        self.session.selection().iter().copied().filter(is_light).collect()
    }

    pub fn select(&mut self, items: Vec<Item>) {
        // A field that is losing focus to this click still speaks of the old selection.
        self.apply_queue();
        if !items.is_empty() {
            self.wishes.push(Wish::Raise("Inspector"));
        }
        self.session.select(items);
        self.context.request_repaint();
    }

    /// Selects an item alone, or adds it to or takes it from the selection.
    pub fn click(&mut self, item: Item, extend: bool) {
        let mut items = if extend { self.selection() } else { Vec::new() };
        match items.iter().position(|held| *held == item) {
            Some(at) => _ = items.remove(at),
            None => items.push(item),
        }
        self.select(items);
    }

    /// The box around the selected geometry.
    pub fn selection_bounds(&mut self) -> WorldBox {
        if self.selection_bounds.0 != self.session.revision() {
            self.selection_bounds =
                (self.session.revision(), self.session.stage().bounds_of(self.session.selection()));
        }
        self.selection_bounds.1
    }

    /// Undoes or redoes until this many steps of the history are in effect.
    pub fn travel(&mut self, done: usize) {
        self.apply_queue();
        self.session.travel(done);
        self.context.request_repaint();
    }

    pub fn notify(&mut self, level: log::Level, text: impl Into<String>) {
        let text = text.into();
        log::log!(level, "{text}");
        self.show_notice(level, text);
    }

    /// For what the log has already.
    fn show_notice(&mut self, level: log::Level, text: String) {
        let seconds = if level == log::Level::Info { 6.0 } else { 20.0 };
        self.notice = Some(Notice { text, level, until: self.context.time() + seconds });
        self.context.request_repaint();
    }

    pub fn ask(&mut self, title: &str, text: impl Into<String>, choices: Vec<(&'static str, Callback)>) {
        self.dialogs.push(Dialog::Question { title: title.into(), text: text.into(), choices });
        self.context.request_repaint();
    }

    /// Tells of a failure that must not be missed.
    pub fn report(&mut self, title: &str, error: &anyhow::Error) {
        log::error!("{}", describe(error));
        self.ask(title, describe(error), Vec::new());
    }

    /// Takes in what other threads have finished.
    pub fn begin_frame(&mut self) {
        while let Some(callback) = self.jobs.next_callback() {
            callback(self);
        }
        self.notice_drops();
        self.reload_changed_files();
    }

    fn apply_queue(&mut self) {
        for command in std::mem::take(&mut self.queue) {
            if !self.is_opening() {
                let selection = self.selection();
                self.session.continue_gesture(command);
                if !self.session.selection().is_empty() && self.session.selection() != selection {
                    self.wishes.push(Wish::Raise("Inspector"));
                }
                self.context.request_repaint();
            }
        }
    }

    /// Applies the frame's commands, and draws what has changed.
    pub fn end_frame(&mut self) {
        self.place_drops();
        let (dragging, escapes) =
            self.context.input(|input| (input.pointer.any_down(), input.key_pressed(egui::Key::Escape)));
        if self.drag_is_cancelled || (dragging && escapes) {
            self.queue.clear();
            self.session.cancel_gesture();
            self.drag_is_cancelled = dragging;
        }
        self.apply_queue();
        if !dragging && !self.viewpoint.is_moving(self.context.time()) {
            self.session.end_gesture();
        }
        if self.seen.0 != self.session.edition() {
            self.seen = (self.session.edition(), self.session.is_modified());
            self.watch_files();
        }
        if self.parked.is_none() {
            self.recovery.keep(&self.session, self.seen.1, dragging);
        }
        self.advance_playback();
        self.viewpoint.follow(&self.session);
        self.display.wanted.rough = self.is_opening();
        self.display.draw(&mut self.session, &self.viewpoint);
        self.follow_memory();
        self.draw_viewed();
    }
}

//! Asking for a file: with the desktop's dialog, or with the editor's own where there is none.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{Callback, Dialog, Side, Workbench};
use crate::document::paths;
use crate::files;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Openable,
    SceneFile,
    Model,
    Image,
    Export,
    Png,
    Exr,
    Profile,
    Lut,
}

impl Purpose {
    /// The name of the kind of file, and its extensions; the first is the usual one.
    pub fn filter(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Openable => {
                static ALL: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| {
                    [Purpose::SceneFile, Purpose::Model, Purpose::Image].map(|it| it.filter().1).concat()
                });
                ("Scenes, models and images", &ALL)
            }
            Self::SceneFile => ("Sconce scenes", &["sconce"]),
            Self::Model => ("glTF models", &["glb", "gltf"]),
            Self::Image => ("Images", crate::stage::IMAGE_EXTENSIONS),
            Self::Export => ("Binary glTF", &["glb"]),
            Self::Png => ("PNG images", &["png"]),
            Self::Exr => ("OpenEXR images", &["exr"]),
            Self::Profile => ("IES profiles", &["ies"]),
            Self::Lut => ("Look-up tables", &["cube", "dds", "ktx2"]),
        }
    }

    pub fn takes(self, path: &Path) -> bool {
        self.filter().1.contains(&files::extension(path).as_str())
    }
}

type Chosen = Box<dyn FnOnce(&mut Workbench, PathBuf) + Send>;

pub struct Choosing {
    pub title: &'static str,
    pub purpose: Purpose,
    pub is_output: bool,
    /// What has been typed so far; a folder ends in a slash.
    pub typed: String,
    then: Chosen,
}

impl Choosing {
    /// `confirmed` says that the dialog has already asked about replacing this very file.
    pub fn finish(self, bench: &mut Workbench, mut path: PathBuf, mut confirmed: bool) {
        if let Some(usual) =
            self.purpose.filter().1.first().filter(|_| self.is_output && !self.purpose.takes(&path))
        {
            path.as_mut_os_string().push(format!(".{usual}"));
            confirmed = false;
        }
        if confirmed || !self.is_output || !path.exists() {
            return (self.then)(bench, path);
        }
        let text = format!("{} already exists.", path.display());
        let replace: Callback = Box::new(|bench| (self.then)(bench, path));
        bench.ask("Replace the file?", text, vec![("Replace", replace)]);
    }
}

impl Workbench {
    pub fn choose_input(
        &mut self,
        title: &'static str,
        purpose: Purpose,
        then: impl FnOnce(&mut Self, PathBuf) + Send + 'static,
    ) {
        // The next texture is most likely beside the last.
        let viewed = self.viewing.get(Side::A).and_then(|it| it.path()).filter(|path| purpose.takes(path));
        let beside = viewed.map_or_else(|| self.suggest_path(""), |path| paths::absolute(path));
        let typed = beside.with_file_name("").to_string_lossy().into();
        self.choose(Choosing { title, purpose, is_output: false, typed, then: Box::new(then) });
    }

    pub fn choose_output(
        &mut self,
        title: &'static str,
        purpose: Purpose,
        suggested: PathBuf,
        then: impl FnOnce(&mut Self, PathBuf) + Send + 'static,
    ) {
        self.choose(Choosing {
            title,
            purpose,
            is_output: true,
            typed: suggested.to_string_lossy().into(),
            then: Box::new(then),
        });
    }

    fn choose(&mut self, choosing: Choosing) {
        if !self.setup.desktop_dialogs {
            return self.dialogs.push(Dialog::ChooseFile(choosing));
        }
        let mailbox = self.jobs.mailbox();
        std::thread::spawn(move || {
            let (started, path) = (Instant::now(), Path::new(&choosing.typed));
            let (name, extensions) = choosing.purpose.filter();
            let dialog = rfd::FileDialog::new().set_title(choosing.title).add_filter(name, extensions);
            let chosen = match path.file_name().filter(|_| choosing.is_output) {
                Some(name) => dialog
                    .set_directory(files::folder_of(path))
                    .set_file_name(name.to_string_lossy())
                    .save_file(),
                None => dialog.set_directory(path).pick_file(),
            };
            // A desktop with no dialog to show answers like a cancel, but sooner than anyone could.
            let unavailable = started.elapsed() < Duration::from_millis(400);
            mailbox.post(move |bench| match chosen {
                Some(path) => choosing.finish(bench, path, true),
                None if unavailable => {
                    bench.setup.desktop_dialogs = false;
                    bench.choose(choosing);
                }
                None => {}
            });
        });
    }
}

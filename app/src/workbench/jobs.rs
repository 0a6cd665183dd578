//! Work on other threads, and the way back from them.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use sconce_assets::progress::Progress;

use super::Workbench;

pub type Callback = Box<dyn FnOnce(&mut Workbench) + Send>;

/// Runs functions on the editor's thread, and wakes it to do so.
#[derive(Clone)]
pub struct Mailbox {
    sender: Sender<Callback>,
    context: egui::Context,
}

impl Mailbox {
    pub fn post(&self, callback: impl FnOnce(&mut Workbench) + Send + 'static) {
        if self.sender.send(Box::new(callback)).is_ok() {
            self.context.request_repaint();
        }
    }
}

pub struct Job {
    pub label: String,
    pub progress: Arc<Progress>,
    /// It will replace the open scene, so edits made meanwhile would be lost.
    pub replaces_scene: bool,
    thread: JoinHandle<()>,
}

pub struct Jobs {
    running: Vec<Job>,
    /// Threads that were told to stop, and may not have yet.
    stopping: Vec<JoinHandle<()>>,
    mailbox: Mailbox,
    callbacks: Receiver<Callback>,
}

impl Jobs {
    pub(super) fn new(context: &egui::Context) -> Self {
        let (sender, callbacks) = channel();
        let mailbox = Mailbox { sender, context: context.clone() };
        Self { running: Vec::new(), stopping: Vec::new(), mailbox, callbacks }
    }

    pub fn mailbox(&self) -> Mailbox {
        self.mailbox.clone()
    }

    pub fn running(&self) -> &[Job] {
        &self.running
    }

    pub(super) fn next_callback(&mut self) -> Option<Callback> {
        self.callbacks.try_recv().ok()
    }

    /// Runs `work` on a thread, and then `finish` with its result, unless the job was cancelled.
    pub fn start<T: Send + 'static>(
        &mut self,
        label: impl Into<String>,
        work: impl FnOnce(&Arc<Progress>) -> T + Send + 'static,
        finish: impl FnOnce(&mut Workbench, T) + Send + 'static,
    ) -> &mut Job {
        let (progress, mailbox, label) = (Arc::new(Progress::default()), self.mailbox(), label.into());
        let (own, name) = (progress.clone(), label.clone());
        let thread = std::thread::spawn(move || {
            let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&own)));
            mailbox.post(move |bench| match (bench.jobs.end(&own).is_some(), result) {
                (false, _) => {}
                (true, Ok(result)) => finish(bench, result),
                (true, Err(_)) => {
                    bench.drop_preview();
                    bench.report(
                        &name,
                        &anyhow::anyhow!("this stopped on a fault in Sconce; standard error has the details"),
                    );
                }
            });
        });
        self.running.push_mut(Job { label, progress, replaces_scene: false, thread })
    }

    pub(super) fn is_running(&self, progress: &Arc<Progress>) -> bool {
        self.running.iter().any(|job| Arc::ptr_eq(&job.progress, progress))
    }

    fn end(&mut self, progress: &Arc<Progress>) -> Option<Job> {
        let at = self.running.iter().position(|job| Arc::ptr_eq(&job.progress, progress))?;
        Some(self.running.remove(at))
    }
}

/// A job may be writing a file or using the GPU, so each is stopped and waited for.
impl Drop for Jobs {
    fn drop(&mut self) {
        self.running.iter().for_each(|job| job.progress.cancel());
        let threads = self.running.drain(..).map(|job| job.thread).chain(self.stopping.drain(..));
        threads.for_each(|thread| _ = thread.join());
    }
}

impl Workbench {
    pub fn cancel(&mut self, progress: &Arc<Progress>) {
        let Some(job) = self.jobs.end(progress) else { return };
        progress.cancel();
        if job.replaces_scene {
            self.drop_preview();
        }
        self.jobs.stopping.retain(|thread| !thread.is_finished());
        self.jobs.stopping.push(job.thread);
        self.notify(log::Level::Info, format!("{}: cancelled", job.label));
    }

    pub fn is_opening(&self) -> bool {
        self.jobs.running.iter().any(|job| job.replaces_scene)
    }
}

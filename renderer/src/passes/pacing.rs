//! Cuts long work into short submissions, so that the editor stays responsive and no watchdog fires.

use crate::frame::Frame;

/// The GPU time to aim for in a frame: in the editor, and where nobody is watching.
const INTERACTIVE_MS: f32 = 25.0;
const BATCH_MS: f32 = 200.0;

/// Learns how much work fits in a frame.
#[derive(Default)]
pub struct Pace {
    /// The time of the quickest frame so far, which is mostly other passes'.
    least_ms: Option<f32>,
    paths: u32,
}

impl Pace {
    /// How many paths to trace in this frame. `name` tells its reports from those of other work.
    pub fn paths(&mut self, frame: &mut Frame, name: &str) -> u32 {
        let latest = frame.latest();
        if let Some(&traced) = latest.report::<u32>(name).first() {
            let least_ms =
                *self.least_ms.insert(self.least_ms.map_or(latest.gpu_ms, |least| least.min(latest.gpu_ms)));
            // Where the other passes are slow, the frame is not spent on them alone.
            let budget_ms = if frame.may_wait { BATCH_MS } else { INTERACTIVE_MS }.max(2.0 * least_ms);
            self.paths = (traced as f32 * (budget_ms / latest.gpu_ms).clamp(0.25, 4.0)) as u32;
        }
        self.paths = self.paths.clamp(1 << 14, 1 << 28);
        frame.note(name, &[self.paths]);
        self.paths
    }
}

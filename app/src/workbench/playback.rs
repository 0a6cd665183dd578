//! Playing the chosen animation.

use super::Workbench;
use crate::stage::Moment;

pub struct Playback {
    /// While it plays: when it last advanced, in egui's time.
    ticked: Option<f64>,
    pub looping: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self { ticked: None, looping: true }
    }
}

impl Playback {
    pub fn is_playing(&self) -> bool {
        self.ticked.is_some()
    }
}

impl Workbench {
    /// Shows a moment, or the rest pose. It is no edit, so it is neither saved nor undone.
    pub fn seek(&mut self, moment: Option<Moment>) {
        self.session.seek(moment);
        self.context.request_repaint();
    }

    /// Pauses, or plays the chosen animation, else the first. One that has ended starts again.
    pub fn toggle_playing(&mut self) {
        if self.playback.ticked.take().is_none()
            && let Some((moment, length_s)) = self.session.moment_or_first()
        {
            self.playback.ticked = Some(self.context.time());
            self.seek(Some(Moment {
                time_s: if moment.time_s < length_s { moment.time_s } else { 0.0 },
                ..moment
            }));
        }
    }

    pub(super) fn advance_playback(&mut self) {
        let (now, ticked) = (self.context.time(), self.playback.ticked.take());
        let chosen = ticked.filter(|_| self.session.stage().moment().is_some());
        let Some((ticked, (moment, length_s))) =
            chosen.and_then(|it| Some((it, self.session.moment_or_first()?)))
        else {
            return;
        };
        let time_s = moment.time_s + (now - ticked) as f32;
        let goes_on = length_s > 0.0 && (time_s < length_s || self.playback.looping);
        self.playback.ticked = goes_on.then_some(now);
        self.seek(Some(Moment { time_s: if goes_on { time_s % length_s } else { length_s }, ..moment }));
    }
}

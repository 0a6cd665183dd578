//! The other side of the wipe: a second copy of the scene, wearing another look.

use anyhow::Result;
use sconce_renderer::Request;
use sconce_renderer::settings::ExposureMode;

use super::Display;
use super::canvas::Canvas;
use crate::command::{self, Session};
use crate::document::Id;
use crate::output;
use crate::stage::Item;

pub struct Comparison {
    pub canvas: Canvas,
    session: Session,
    /// The edition of the open session, and the look, that it was made from.
    made_from: (u64, Id),
}

impl Display {
    pub(super) fn draw_comparison(
        &mut self,
        session: &Session,
        request: &Request,
        through: Option<Item>,
    ) -> Result<()> {
        let exposure_ev = self.exposure_ev();
        self.wipe = self.wipe.filter(|(look, _)| session.document().get(*look).is_some());
        let Some((look, _)) = self.wipe else {
            self.comparison = None;
            return Ok(());
        };
        let comparison = match &mut self.comparison {
            Some(comparison) => comparison,
            none => none.insert(Comparison {
                canvas: Canvas::new(&self.gpu, &self.options)?,
                session: Session::quietly(session.document().clone(), None, session.library().clone()),
                made_from: (0, look),
            }),
        };
        if comparison.made_from != (session.edition(), look) {
            comparison.made_from = (session.edition(), look);
            comparison.session.mirror(session, command::looks::show(look));
        }
        let mut settings = comparison.session.document().settings();
        let camera_ev = through.and_then(|camera| output::camera_exposure(&comparison.session, camera));
        if let Some(ev) =
            camera_ev.or((settings.exposure.mode == ExposureMode::Metered).then_some(exposure_ev))
        {
            command::fix_exposure(&mut settings, ev);
        }
        let request = Request { settings, view: request.view, ..Request::new(request.camera, request.size) };
        if !comparison.canvas.draw(&mut comparison.session, request)? {
            self.context.request_repaint();
        }
        Ok(())
    }
}

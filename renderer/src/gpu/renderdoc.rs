//! RenderDoc's in-application interface. It is only ever found in the process, and never loaded.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;

const API_1_1_2: c_int = 10102;
/// The place of `TriggerCapture` in the interface's table of functions.
const TRIGGER_CAPTURE: usize = 15;

pub struct RenderDoc {
    trigger_capture: unsafe extern "C" fn(),
    _library: libloading::Library,
}

impl RenderDoc {
    pub fn attached() -> Option<&'static Self> {
        static FOUND: OnceLock<Option<RenderDoc>> = OnceLock::new();
        FOUND.get_or_init(Self::find).as_ref()
    }

    fn find() -> Option<Self> {
        #[cfg(unix)]
        let library = libloading::os::unix::Library::this();
        #[cfg(windows)]
        let library = libloading::os::windows::Library::open_already_loaded("renderdoc.dll").ok()?;
        let (library, mut table) = (libloading::Library::from(library), std::ptr::null_mut::<c_void>());
        // SAFETY: the signature and the table's layout are those of renderdoc_app.h for this version.
        let trigger_capture = unsafe {
            let get = library
                .get::<unsafe extern "C" fn(c_int, *mut *mut c_void) -> c_int>(b"RENDERDOC_GetAPI\0")
                .ok()?;
            if get(API_1_1_2, &mut table) != 1 {
                return None;
            }
            (*table.cast::<Option<unsafe extern "C" fn()>>().add(TRIGGER_CAPTURE))?
        };
        Some(Self { trigger_capture, _library: library })
    }

    /// Captures from the next time that the window is presented to the time after.
    pub fn capture_next_frame(&self) {
        // SAFETY: it takes nothing, and may be called from any thread.
        unsafe { (self.trigger_capture)() }
    }
}

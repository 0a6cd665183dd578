//! Connects to the desktop: through Wayland if both it and the Vulkan driver can, and otherwise through X11.

use anyhow::{Result, anyhow};
use winit::event_loop::EventLoop;

pub fn open<T>() -> Result<EventLoop<T>> {
    let mut builder = EventLoop::with_user_event();
    #[cfg(target_os = "linux")]
    if is_set("WAYLAND_DISPLAY") && is_set("DISPLAY") && !draws_on_wayland() {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    builder.build().map_err(|error| {
        // winit puts the place in its own source before the cause.
        let text = error.to_string();
        let cause = text.split_once(": ").map_or(&*text, |(_, cause)| cause).trim_end_matches('.');
        anyhow!("there is no display to open a window on: {cause}; `sconce render` needs none")
    })
}

#[cfg(target_os = "linux")]
fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

#[cfg(target_os = "linux")]
fn draws_on_wayland() -> bool {
    // SAFETY: loading the system's Vulkan loader runs only its initialisers, and the rest is a plain query.
    let offered = unsafe {
        ash::Entry::load().ok().and_then(|it| it.enumerate_instance_extension_properties(None).ok())
    };
    offered.iter().flatten().any(|it| it.extension_name_as_c_str() == Ok(ash::khr::wayland_surface::NAME))
}

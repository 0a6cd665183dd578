//! `sconce doctor`: the Vulkan devices, what each lacks, and what to install.

use anyhow::{Context, Result, ensure};
use sconce_renderer::gpu::{self, DeviceInfo};

const ADVICE: &str = "\
Sconce needs a Vulkan 1.3 driver and the Vulkan loader (Debian and Ubuntu: libvulkan1).
  NVIDIA:        the proprietary driver
  AMD or Intel:  a current Mesa (Debian and Ubuntu: mesa-vulkan-drivers)
  No GPU:        Mesa's lavapipe; in a checkout, scripts/run fetches a recent one";

pub fn run() -> Result<()> {
    let devices = gpu::survey();
    devices.iter().flatten().try_for_each(|device| super::print(describe(device)))?;
    let usable = || devices.iter().flatten().filter(|device| device.missing.is_empty());
    let any = usable().next().is_some();
    if usable().all(|device| device.software) {
        super::print(ADVICE)?;
    }
    devices.context("Vulkan does not start")?;
    ensure!(any, "no device can run Sconce");
    Ok(())
}

fn describe(device: &DeviceInfo) -> String {
    let has = |present, without: &str| if present { "yes".into() } else { format!("no; {without}") };
    let verdict = match (device.missing.is_empty(), device.software) {
        (false, _) => format!("no; it lacks {}", device.missing.join(", ")),
        (true, true) => "yes, but it draws on the CPU and is slow".into(),
        (true, false) => "yes".into(),
    };
    format!(
        "{}: {}\n    driver        {}\n    usable        {verdict}\n    mesh shaders  {}\n    ray queries   {}",
        device.index,
        device.name,
        device.driver,
        has(device.mesh_shaders, "the indirect rasteriser is used"),
        has(device.ray_queries, "shadows come from shadow maps"),
    )
}

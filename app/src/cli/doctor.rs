//! `sconce doctor`: the Vulkan devices, what each lacks, and what to install.

use anyhow::{Result, anyhow, bail};
use sconce_renderer::Error;
use sconce_renderer::gpu::{self, DeviceInfo};

const LOADER: &str = "\
Install the Vulkan loader:
  Debian, Ubuntu  libvulkan1
  Fedora          vulkan-loader
  Arch            vulkan-icd-loader
  Windows         it comes with the GPU's driver
";

const DRIVER: &str = "\
Install a current Vulkan 1.3 driver for your GPU:
  NVIDIA          NVIDIA's own
  AMD, Intel      Mesa: mesa-vulkan-drivers, or vulkan-radeon or vulkan-intel on Arch";

const LAVAPIPE: &str = "
  No GPU          Mesa too, whose lavapipe draws on the CPU
Debian 12's lavapipe is too old. With backports enabled, this installs a newer one:
  apt install -t bookworm-backports mesa-vulkan-drivers";

type Survey = sconce_renderer::Result<Vec<DeviceInfo>>;

pub fn run() -> Result<()> {
    let survey = gpu::survey();
    let devices = || survey.iter().flatten();
    devices().try_for_each(|device| super::print(describe(device)))?;
    if let Some((lack, remedy)) = diagnose(&survey) {
        super::print(remedy)?;
        bail!(lack);
    }
    if devices().all(|device| device.software || !device.missing.is_empty()) {
        super::print(DRIVER)?;
    }
    Ok(())
}

/// Where an error comes from having nothing to draw with, says instead what is missing and how to get it.
pub fn explain(error: anyhow::Error) -> anyhow::Error {
    let may_lack =
        matches!(error.downcast_ref(), Some(Error::NoVulkan(_) | Error::NoDevice(_) | Error::Vulkan(_)));
    match may_lack.then(|| diagnose(&gpu::survey())).flatten() {
        Some((lack, remedy)) => anyhow!("{lack}\n{remedy}"),
        None => error,
    }
}

/// What is missing and how to get it, unless some device can run Sconce.
fn diagnose(survey: &Survey) -> Option<(String, String)> {
    let lack = match survey {
        Ok(devices) if devices.iter().any(|device| device.missing.is_empty()) => return None,
        Ok(devices) if devices.is_empty() => "no usable GPU: no Vulkan driver found its hardware".into(),
        Ok(devices) => {
            let lacks = |it: &DeviceInfo| format!("{} lacks {}", it.name, it.missing.join(", "));
            format!("no usable GPU: {}", devices.iter().map(lacks).collect::<Vec<_>>().join("; "))
        }
        Err(error) => error.to_string(),
    };
    let loader = if matches!(survey, Err(Error::NoVulkan(_))) { LOADER } else { "" };
    Some((lack, format!("{loader}{DRIVER}{LAVAPIPE}")))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_lack_has_its_remedy() {
        let device = |missing| DeviceInfo {
            index: 0,
            name: "Card".into(),
            driver: "Mesa 22.3".into(),
            software: false,
            missing,
            mesh_shaders: false,
            ray_queries: false,
            memory_bytes: 0,
            largest_image: 0,
        };
        assert_eq!(diagnose(&Ok(vec![device(vec!["shader_int64"]), device(vec![])])), None);
        let (lack, remedy) = diagnose(&Ok(vec![device(vec!["shader_int64"])])).unwrap();
        assert!(lack.contains("Card") && lack.contains("shader_int64"));
        assert!(remedy.contains("mesa-vulkan-drivers") && !remedy.contains("libvulkan1"));
        let (_, remedy) = diagnose(&Err(Error::NoVulkan(String::new()))).unwrap();
        assert!(remedy.contains("libvulkan1") && remedy.contains("mesa-vulkan-drivers"));
    }
}

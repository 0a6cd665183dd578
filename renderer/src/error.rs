//! What can go wrong while drawing.

use crate::shader::ShaderError;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Vulkan is not installed: {0}")]
    NoVulkan(String),
    #[error("no usable GPU: {0}")]
    NoDevice(String),
    #[error("validation was asked for, but the layer VK_LAYER_KHRONOS_validation is not installed")]
    NoValidationLayer,
    #[error("Vulkan validation failed:\n{0}")]
    Validation(String),
    #[error("out of GPU memory for {name} ({} MB)", .bytes.div_ceil(1 << 20))]
    OutOfMemory { name: String, bytes: u64 },
    #[error("Vulkan reported: {0}")]
    Vulkan(ash::vk::Result),
    #[error("the GPU was lost{0}")]
    Lost(String),
    #[error("{device} cannot do {what}")]
    Unsupported { device: String, what: String },
    #[error("{0}")]
    Limit(String),
    #[error(transparent)]
    Shader(#[from] ShaderError),
    #[error("cannot watch the shaders in {}: {cause}", .folder.display())]
    Watch { folder: std::path::PathBuf, cause: notify::Error },
    #[error("there is no target '{name}'; the nearest is '{nearest}'")]
    NoTarget { name: String, nearest: String },
    #[error("{0}")]
    Lut(String),
    #[error(transparent)]
    Cancelled(#[from] sconce_assets::progress::Cancelled),
    #[error("uploads to the GPU have stopped")]
    UploadsStopped,
    #[error("nothing has been drawn yet")]
    NothingDrawn,
}

impl From<ash::vk::Result> for Error {
    fn from(result: ash::vk::Result) -> Self {
        if result == ash::vk::Result::ERROR_DEVICE_LOST {
            Self::Lost(String::new())
        } else {
            Self::Vulkan(result)
        }
    }
}

impl Error {
    pub(crate) fn no_target<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> Self {
        Self::NoTarget {
            name: name.into(),
            nearest: crate::settings::nearest(name, names).unwrap_or_default().into(),
        }
    }

    pub fn is_out_of_memory(&self) -> bool {
        matches!(self, Self::OutOfMemory { .. } | Self::Vulkan(ash::vk::Result::ERROR_OUT_OF_DEVICE_MEMORY))
    }
}

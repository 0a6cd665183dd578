//! GLSL to SPIR-V, with glslang.

use glslang::error::GlslangError;
use glslang::{
    Compiler, CompilerOptions, Shader, ShaderInput, ShaderSource, ShaderStage, SpirvVersion, Target,
    VulkanVersion,
};

use super::source::Sources;
use crate::gpu::Stage;

/// The first thing wrong with a shader.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[error("{file}:{line}: {message}\n    {}", .source_line.trim())]
pub struct ShaderError {
    /// Relative to the shader folder.
    pub file: String,
    /// From 1; 0 if the error belongs to no line.
    pub line: u32,
    pub message: String,
    pub source_line: String,
}

impl ShaderError {
    pub(super) fn in_file(file: &str, message: String) -> Self {
        Self { file: file.into(), line: 0, message, source_line: String::new() }
    }

    /// Reads a log whose lines look like `ERROR: lib/brdf.glsl:12: 'x' : undeclared identifier`.
    fn from_log(log: &str, file: &str, sources: Sources) -> Self {
        let first = log.lines().find_map(|line| line.strip_prefix("ERROR: ")).unwrap_or(log);
        let located = || {
            let (file, rest) = first.split_once(':')?;
            let (line, message) = rest.split_once(':')?;
            let line: u32 = line.parse().ok()?;
            let text = sources.read(file).unwrap_or_default();
            let source_line = text.lines().nth(line.saturating_sub(1) as usize).unwrap_or_default().into();
            let message = message.trim().trim_start_matches("'' :").trim().into();
            Some(Self { file: file.into(), line, message, source_line })
        };
        located().unwrap_or_else(|| Self::in_file(file, first.trim().into()))
    }
}

/// Compiles the expanded text of `file`.
pub fn compile(text: &str, stage: Stage, file: &str, sources: Sources) -> Result<Vec<u32>, ShaderError> {
    let compiler =
        Compiler::acquire().ok_or_else(|| ShaderError::in_file(file, "glslang did not start".into()))?;
    let stage = match stage {
        Stage::Compute => ShaderStage::Compute,
        Stage::Mesh => ShaderStage::Mesh,
        Stage::Vertex => ShaderStage::Vertex,
        Stage::Fragment => ShaderStage::Fragment,
    };
    let target = Target::Vulkan { version: VulkanVersion::Vulkan1_3, spirv_version: SpirvVersion::SPIRV1_6 };
    let options = CompilerOptions { target, ..Default::default() };
    let source = ShaderSource::from(text);
    ShaderInput::new(&source, stage, &options, None::<&[(&str, Option<&str>)]>, None)
        .and_then(|input| Shader::new(compiler, input).parse())
        .and_then(|shader| shader.compile())
        .map_err(|error| match error {
            GlslangError::PreprocessError(log)
            | GlslangError::ParseError(log)
            | GlslangError::LinkError(log) => ShaderError::from_log(&log.log, file, sources),
            other => ShaderError::in_file(file, other.to_string()),
        })
}

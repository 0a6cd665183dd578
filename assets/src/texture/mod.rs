//! Textures as their files hold them, and decoded for cards that cannot sample that.

/// Texels in one format, with mips, layers and faces.
#[derive(Debug)]
pub struct Texture {}

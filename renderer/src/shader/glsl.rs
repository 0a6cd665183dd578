//! Rust types as GLSL sees them. Every type is aligned to four bytes in scalar layout, so fields
//! simply follow one another on both sides.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use glam::{IVec2, Mat3, Mat4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

use super::Header;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Usage {
    Read,
    Write,
    /// Atomic updates whose order does not matter, so passes that make them may overlap.
    Accumulate,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Access {
    /// A buffer's addresses, or an image's id.
    pub span: Range<u64>,
    pub usage: Usage,
}

/// What a pass's parameters amount to.
#[derive(Default)]
pub struct Block {
    pub bytes: Vec<u8>,
    pub accesses: Vec<Access>,
    /// The resources behind the accesses.
    pub resources: Vec<Arc<dyn Any + Send + Sync>>,
    /// The id and the mip of each image that is written.
    pub written: Vec<(u64, u32)>,
    pub variants: Vec<(&'static str, u32)>,
    /// Where a buffer parameter that has no buffer points, so that a stray access is harmless.
    pub spare_address: u64,
    /// The field that is being written.
    pub field: &'static str,
}

impl Block {
    /// Readies it for other parameters. The resources stay.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.accesses.clear();
        self.written.clear();
        self.variants.clear();
    }

    pub fn put(&mut self, value: &impl Pod) {
        self.bytes.extend_from_slice(bytemuck::bytes_of(value));
    }

    pub fn uses(&mut self, resource: &Arc<impl Any + Send + Sync>, span: Range<u64>, usage: Usage) {
        self.accesses.push(Access { span, usage });
        self.resources.push(resource.clone());
    }
}

pub trait Glsl {
    /// Adds what the type needs to the header, and returns its GLSL name: empty if it takes no room.
    fn declare(header: &mut Header) -> String;
    fn write(&self, block: &mut Block);
}

macro_rules! plain {
    ($($type:ty => $name:literal),+) => {$(
        impl Glsl for $type {
            fn declare(_: &mut Header) -> String {
                $name.into()
            }

            fn write(&self, block: &mut Block) {
                block.put(self);
            }
        }
    )+};
}

plain!(u32 => "uint", i32 => "int", f32 => "float", Vec2 => "vec2", Vec3 => "vec3", Vec4 => "vec4");
plain!(UVec2 => "uvec2", UVec3 => "uvec3", UVec4 => "uvec4", IVec2 => "ivec2", Mat3 => "mat3", Mat4 => "mat4");
// Only as the element of a buffer: it would be aligned to eight bytes in a struct.
plain!(u64 => "uint64_t");

impl Glsl for bool {
    fn declare(_: &mut Header) -> String {
        "bool".into()
    }

    fn write(&self, block: &mut Block) {
        block.put(&u32::from(*self));
    }
}

/// Shaders see only whether there is any text.
impl Glsl for String {
    fn declare(header: &mut Header) -> String {
        bool::declare(header)
    }

    fn write(&self, block: &mut Block) {
        (!self.is_empty()).write(block);
    }
}

impl<T: Glsl, const N: usize> Glsl for [T; N] {
    fn declare(header: &mut Header) -> String {
        format!("{}[{N}]", T::declare(header))
    }

    fn write(&self, block: &mut Block) {
        self.iter().for_each(|element| element.write(block));
    }
}

/// A parameter that is compiled in: the field `masked` becomes `#define MASKED 1`, and each value
/// gets a pipeline of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Variant(pub u32);

impl From<bool> for Variant {
    fn from(on: bool) -> Self {
        Self(on.into())
    }
}

impl Glsl for Variant {
    fn declare(_: &mut Header) -> String {
        String::new()
    }

    fn write(&self, block: &mut Block) {
        block.variants.push((block.field, self.0));
    }
}

/// A parameter that takes no room, and declares the constants of another pass.
#[derive(Clone)]
pub struct ConstantsOf<T>(std::marker::PhantomData<T>);

impl<T> ConstantsOf<T> {
    pub fn new() -> Self {
        Self(std::marker::PhantomData)
    }
}

impl<T: Glsl> Glsl for ConstantsOf<T> {
    fn declare(header: &mut Header) -> String {
        T::declare(header);
        String::new()
    }

    fn write(&self, _: &mut Block) {}
}

/// A type that a shared constant can have.
pub trait Literal: Glsl {
    fn literal(&self) -> String;
}

impl Literal for u32 {
    fn literal(&self) -> String {
        format!("{self}u")
    }
}

impl Literal for f32 {
    fn literal(&self) -> String {
        format!("{self:e}")
    }
}

/// Gives an existing struct a GLSL twin. Leaving out a field does not compile. Constants that follow
/// the fields are declared with it.
macro_rules! glsl_struct {
    ($name:ident { $($fields:tt)+ } $($constant:ident)*) => {
        $crate::shader::glsl_struct!($name as stringify!($name) => { $($fields)+ } $($constant)*);
    };
    ($name:ident as $glsl_name:expr => { $($field:ident: $type:ty),+ $(,)? } $($constant:ident)*) => {
        impl $crate::shader::Glsl for $name {
            fn declare(header: &mut $crate::shader::Header) -> String {
                $(header.constant(stringify!($constant), $constant);)*
                let fields = [$((
                    stringify!($field),
                    <$type as $crate::shader::Glsl>::declare(header),
                    std::mem::offset_of!($name, $field),
                )),+];
                header.structure($glsl_name, &fields)
            }

            fn write(&self, block: &mut $crate::shader::Block) {
                let Self { $($field),+ } = self;
                $(
                    block.field = stringify!($field);
                    <$type as $crate::shader::Glsl>::write($field, block);
                )+
            }
        }
    };
}

/// A pass's parameters, or a reusable part of them, and the constants that go with it. The struct is
/// at once the argument list, the declared accesses and the shader's block `p`.
macro_rules! params {
    (
        $(#[$meta:meta])* $vis:vis struct $name:ident {
            $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty),+ $(,)?
        }
        $($(#[$constant_meta:meta])* $constant_vis:vis const $constant:ident: $constant_type:ty = $value:expr;)*
    ) => {
        $(#[$meta])*
        #[derive(Clone)]
        $vis struct $name { $($(#[$field_meta])* $field_vis $field: $type),+ }
        $($(#[$constant_meta])* $constant_vis const $constant: $constant_type = $value;)*
        $crate::shader::glsl_struct!($name { $($field: $type),+ } $($constant)*);
    };
}

/// A struct that lies in buffers, and the constants that go with it.
macro_rules! shared {
    ($(#[$meta:meta])* $vis:vis struct $($rest:tt)+) => {
        $crate::shader::params! {
            $(#[$meta])*
            #[repr(C)]
            #[derive(Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            $vis struct $($rest)+
        }
    };
}

pub(crate) use {glsl_struct, params, shared};

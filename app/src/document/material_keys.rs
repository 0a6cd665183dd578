//! The properties of materials, and how each reads and changes a glTF material.

use std::sync::LazyLock;

use glam::DVec3;
use sconce_assets::material::{AlphaMode, Material, Slot};

use super::property::{LARGEST, number, properties};
use super::{Key, Property, Record, Type};

const ALPHA_MODES: [AlphaMode; 4] = [AlphaMode::Opaque, AlphaMode::Mask, AlphaMode::Blend, AlphaMode::Hashed];
const ALPHA_WORDS: &[&str] = &["opaque", "mask", "blend", "hashed"];
const WHITE: Type = Type::Color { default: DVec3::ONE, max: 1.0 };
const BLACK: Type = Type::Color { default: DVec3::ZERO, max: 1.0 };
const OFF: Type = number(0.0, 0.0, 1.0);
const FULL: Type = number(1.0, 0.0, 1.0);

properties! {
    /// The model's material that this entry changes.
    SOURCE = "source": Type::Mark;
    /// Makes a new material from `source`, and leaves that one as it is.
    COPY = "copy": Type::Switch(false);

    /// The colour of the surface, linear. It multiplies the texture.
    BASE_COLOR = "base_color": WHITE;
    /// 0 for paint, wood and stone; 1 for bare metal.
    METALLIC = "metallic": FULL;
    /// 0 is a mirror; 1 is matte.
    ROUGHNESS = "roughness": FULL;
    /// The strength of the normal map.
    NORMAL_SCALE = "normal_scale": number(1.0, -10.0, 10.0);
    /// The colour of the light that the surface gives off.
    EMISSIVE = "emissive": BLACK;
    /// The luminance of a white emissive colour.
    EMISSIVE_STRENGTH = "emissive_strength" "nits": number(1.0, 0.0, LARGEST);
    /// How opacity is used.
    ALPHA_MODE = "alpha_mode": Type::Choice { default: "opaque", words: ALPHA_WORDS };
    /// How much of what lies behind is covered.
    OPACITY = "opacity": FULL;
    /// A masked surface is cut out below this opacity.
    ALPHA_CUTOFF = "alpha_cutoff": number(0.5, 0.0, 1.0);
    /// Whether the backs of triangles are drawn.
    DOUBLE_SIDED = "double_sided": Type::Switch(false);
    /// Shows the base colour, whatever the light.
    UNLIT = "unlit": Type::Switch(false);
    /// How much light passes through, as through glass.
    TRANSMISSION = "transmission": OFF;
    /// The index of refraction: 1.33 for water, 1.5 for glass.
    IOR = "ior": number(1.5, 1.0, 4.0);
    /// How thick the glass is, in the mesh's units. 0 is a thin wall.
    THICKNESS = "thickness": number(0.0, 0.0, LARGEST);
    /// How much light scatters through, as through a leaf or a lampshade.
    DIFFUSE_TRANSMISSION = "diffuse_transmission": OFF;
    /// The strength of a non-metal's reflection.
    SPECULAR = "specular": FULL;
    /// A layer of varnish.
    CLEARCOAT = "clearcoat": OFF;
    /// The roughness of the varnish.
    CLEARCOAT_ROUGHNESS = "clearcoat_roughness": OFF;
    /// The soft rim of cloth.
    SHEEN_COLOR = "sheen_color": BLACK;
    /// How far the sheen spreads.
    SHEEN_ROUGHNESS = "sheen_roughness": OFF;
    /// Stretches highlights, as on brushed metal.
    ANISOTROPY = "anisotropy": OFF;
    /// A thin film, as on a soap bubble.
    IRIDESCENCE = "iridescence": OFF;
}

/// The properties above in the groups that the inspector shows.
pub const GROUPS: &[(&str, &[Key])] = &[
    ("Surface", &[BASE_COLOR, METALLIC, ROUGHNESS, NORMAL_SCALE]),
    ("Emission", &[EMISSIVE, EMISSIVE_STRENGTH]),
    (
        "Transparency",
        &[TRANSMISSION, IOR, THICKNESS, DIFFUSE_TRANSMISSION, ALPHA_MODE, OPACITY, ALPHA_CUTOFF],
    ),
    (
        "Layers",
        &[SPECULAR, CLEARCOAT, CLEARCOAT_ROUGHNESS, SHEEN_COLOR, SHEEN_ROUGHNESS, ANISOTROPY, IRIDESCENCE],
    ),
    ("Options", &[DOUBLE_SIDED, UNLIT]),
];

/// A property for each slot: `base_color_texture` and so on.
pub fn textures() -> impl Iterator<Item = (Slot, Key)> {
    static ALL: LazyLock<[Property; Slot::ALL.len()]> = LazyLock::new(|| {
        Slot::ALL.map(|slot| {
            let snake: String = format!("{slot:?}Texture")
                .chars()
                .flat_map(|letter| {
                    letter.is_uppercase().then_some('_').into_iter().chain(letter.to_lowercase())
                })
                .skip(1)
                .collect();
            let help = "An image in place of the model's; empty for none.";
            Property { word: snake.leak(), holds: Type::File, unit: "", help }
        })
    });
    Slot::ALL.into_iter().zip(ALL.iter())
}

macro_rules! fields {
    (numbers: $($number:ident $($n:ident).+),+; colors: $($color:ident $c:ident),+; switches: $($switch:ident $s:ident),+;) => {
        /// Everything but its textures.
        pub fn describe(material: &Material) -> Record {
            let mode = ALPHA_MODES.iter().position(|mode| *mode == material.alpha_mode).unwrap_or_default();
            Record::from_iter([
                (super::keys::NAME, material.name.as_str().into()),
                (BASE_COLOR, material.base_color.truncate().into()),
                (ALPHA_MODE, ALPHA_WORDS[mode].into()),
                $(($number, material.$($n).+.into()),)+
                $(($color, material.$c.into()),)+
                $(($switch, material.$s.into()),)+
            ])
        }

        /// Applies everything that the record holds but its textures.
        pub fn apply(values: &Record, material: &mut Material) {
            if values.has(super::keys::NAME) {
                material.name = values.text(super::keys::NAME).into();
            }
            if values.has(BASE_COLOR) {
                material.base_color = values.vector(BASE_COLOR).as_vec3().extend(material.base_color.w);
            }
            if values.has(ALPHA_MODE) {
                let mode = ALPHA_WORDS.iter().position(|word| *word == values.text(ALPHA_MODE));
                material.alpha_mode = ALPHA_MODES[mode.unwrap_or_default()];
            }
            if values.has(METALLIC) || values.has(ROUGHNESS) {
                to_metallic_roughness(material);
            }
            $(if values.has($number) { material.$($n).+ = values.number($number) as f32; })+
            $(if values.has($color) { material.$c = values.vector($color).as_vec3(); })+
            $(if values.has($switch) { material.$s = values.switch($switch); })+
        }
    };
}

fields! {
    numbers: METALLIC metallic, ROUGHNESS roughness, NORMAL_SCALE normal_scale, OPACITY base_color.w,
        EMISSIVE_STRENGTH emissive_strength, ALPHA_CUTOFF alpha_cutoff, TRANSMISSION transmission, IOR ior,
        THICKNESS thickness, DIFFUSE_TRANSMISSION diffuse_transmission, SPECULAR specular, CLEARCOAT clearcoat,
        CLEARCOAT_ROUGHNESS clearcoat_roughness, SHEEN_ROUGHNESS sheen_roughness, ANISOTROPY anisotropy,
        IRIDESCENCE iridescence;
    colors: EMISSIVE emissive, SHEEN_COLOR sheen_color;
    switches: DOUBLE_SIDED double_sided, UNLIT unlit;
}

/// A specular-glossiness material ignores metalness and roughness, so setting either converts it.
fn to_metallic_roughness(material: &mut Material) {
    if let Some(old) = material.specular_glossiness.take() {
        (material.metallic, material.roughness) = (0.0, 1.0 - old.glossiness);
        material.set_texture(Slot::SpecularGlossiness, None);
    }
}

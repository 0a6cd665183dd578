//! The properties of models, objects, lights, cameras and the environment.

use glam::{DVec2, DVec3};

use super::Type;
use super::property::{LARGEST, number, properties};

pub const LIGHT_KINDS: &[&str] = &["sun", "point", "spot", "sphere", "tube", "line", "rect"];

properties! {
    /// The name shown in the editor.
    NAME = "name": Type::Text;
    /// What other entries call this one. Without it they use its name.
    ID = "id": Type::Text;
    /// The file, relative to the scene file.
    PATH = "path": Type::File;
    /// The built-in showroom, in place of a file.
    SHOWROOM = "showroom": Type::Switch(false);
    /// Another model whose file and materials this one shares. With `node`, only that much is copied.
    COPY_OF = "copy_of": Type::Reference;
    /// The material variant to show.
    VARIANT = "variant": Type::Text;
    /// Whether a sprite turns to the camera.
    FACES_CAMERA = "faces_camera": Type::Switch(false);
    /// Of sprites in one plane, the one in the highest layer is in front.
    LAYER = "layer": Type::Whole { default: 0.0, min: -1000.0, max: 1000.0 };

    /// The model that holds what this entry changes. By default the first.
    MODEL = "model": Type::Reference;
    /// A node of the model.
    NODE = "node": Type::Mark;
    /// One primitive of the node, named by its material.
    PART = "part": Type::Mark;
    /// One connected piece of the part.
    PIECE = "piece": Type::Mark;

    /// What it moves with; empty for the top of the scene.
    PARENT = "parent": Type::Reference;
    /// Where it is, relative to its parent.
    POSITION = "position" "m": Type::Position(DVec3::ZERO);
    /// How it is turned about X, Y and Z.
    ROTATION = "rotation" "°": Type::Rotation;
    /// How it is stretched along its own axes.
    SCALE = "scale": Type::Scale;
    /// Leaves it, and everything under it, out of the picture.
    HIDDEN = "hidden": Type::Switch(false);
    /// Keeps it from being picked or moved in the viewport.
    LOCKED = "locked": Type::Switch(false);
    /// Takes it out of the scene. The model's file still has it.
    DELETED = "deleted": Type::Switch(false);
    /// Whether it blocks light.
    CASTS_SHADOW = "casts_shadow": Type::Switch(true);
    /// Off, the camera sees through it, and it still casts its shadow.
    SEEN_BY_CAMERA = "seen_by_camera": Type::Switch(true);
    /// A material to use in place of its own.
    MATERIAL = "material": Type::Reference;

    /// The shape of the light.
    KIND = "kind": Type::Choice { default: "point", words: LIGHT_KINDS };
    /// Where it shines; the axis of a tube or a line.
    DIRECTION = "direction": Type::Direction(DVec3::NEG_Y);
    /// How it is turned about its direction.
    ROLL = "roll" "°": number(0.0, -360.0, 360.0);
    /// The colour of the light, linear.
    COLOR = "color": Type::Color { default: DVec3::ONE, max: LARGEST };
    /// Tints the colour as a glowing body would: 2700 for a warm bulb, 6500 for white.
    TEMPERATURE = "temperature" "K": number(6500.0, 1500.0, 15000.0);
    /// Lux for a sun; otherwise candela in its brightest direction.
    INTENSITY = "intensity" "cd": number(1.0, 0.0, LARGEST);
    /// Each stop doubles the intensity.
    STOPS = "stops" "EV": number(0.0, -32.0, 32.0);
    /// Where the light fades to nothing. 0 reaches as far as it shows.
    RANGE = "range" "m": number(0.0, 0.0, LARGEST);
    /// From the axis to where a spot starts to fade.
    INNER_ANGLE = "inner_angle" "°": number(0.0, 0.0, 90.0);
    /// From the axis to a spot's edge.
    OUTER_ANGLE = "outer_angle" "°": number(45.0, 0.01, 90.0);
    /// How wide a sun looks. A wider one casts softer shadows.
    DIAMETER = "diameter" "°": number(0.533, 0.0, 90.0);
    /// Of a sphere or a tube.
    RADIUS = "radius" "m": number(0.05, 0.0, LARGEST);
    /// Of a tube or a line.
    LENGTH = "length" "m": number(1.0, 0.0, LARGEST);
    /// The width and height of a rect.
    SIZE = "size" "m": Type::Size(DVec2::ONE);
    /// A lamp maker's measurement of brightness by direction. Its peak is the default intensity.
    IES = "ies": Type::File;
    /// A picture that the light projects, like a slide.
    PROJECTION = "projection": Type::File;
    /// Keeps the light inside a box, as walls would.
    CLIP = "clip": Type::Switch(false);
    /// One corner of that box, from the light and along its own axes. The light shines along -Z.
    CLIP_MIN = "clip_min" "m": Type::Position(DVec3::NEG_ONE);
    /// The opposite corner.
    CLIP_MAX = "clip_max" "m": Type::Position(DVec3::ONE);
    /// Whether the light casts shadows.
    SHADOWS = "shadows": Type::Switch(true);
    /// Switches the light off.
    MUTED = "muted": Type::Switch(false);
    /// While any light is soloed, only those shine.
    SOLO = "solo": Type::Switch(false);
    /// The mixer moves the lights of a group together.
    GROUP = "group": Type::Text;
    /// The objects that this light passes by.
    EXCLUDES = "excludes": Type::References;

    /// Where the camera looks.
    GAZE = "direction": Type::Direction(DVec3::NEG_Z);
    /// The vertical field of view.
    FOV = "fov" "°": number(40.0, 0.1, 179.0);
    /// Above 0 the camera is orthographic, and sees this much from top to bottom.
    ORTHO_HEIGHT = "ortho_height" "m": number(0.0, 0.0, LARGEST);
    /// A fixed exposure for pictures from this camera: they are scaled by 2 to this power.
    EXPOSURE = "exposure" "EV": number(0.0, -32.0, 32.0);

    /// What surrounds the scene when there is no image. Daylight follows the brightest sun.
    SKY = "sky": Type::Choice { default: "daylight", words: &["daylight", "none"] };
    /// Multiplies the light of the sky or the image.
    SKY_INTENSITY = "intensity" "×": number(1.0, 0.0, LARGEST);
    /// Turns the image about the vertical axis.
    SKY_ROTATION = "rotation" "°": number(0.0, -360.0, 360.0);
    /// Whether a scene with no light and no environment image is given a sun on opening.
    DEFAULT_SUN = "default_sun": Type::Switch(true);
}

//! Long runs, after which memory must be where it was. Each has a process to itself, to measure that.

use fastrand::Rng;
use glam::UVec2;
use sconce_assets::gltf;
use sconce_renderer::{Renderer, RendererOptions};

use crate::fixture::*;
use crate::random_edits::random_command;
use crate::user::{User, a_shader};

const KINDS_OF_VISIT: u32 = 40;

/// With what takes lavapipe longest turned off.
const CHEAP_SCENE: &str = "[[model]]\npath = 'room.glb'\n[environment]\nsky = 'none'\n[settings]\n\
    shadows.resolution = 256\nshadows.local_detail = 0.25\naa.mode = 'none'\nssr.enabled = false\nao.enabled = false";

fn resident_pages() -> u64 {
    std::fs::read_to_string("/proc/self/statm").unwrap().split(' ').nth(1).unwrap().parse().unwrap()
}

fn assert_within_a_twentieth(what: &str, before: u64, after: u64) {
    eprintln!("{what}: {before}, then {after}");
    assert!(after <= before + before / 20, "{what} grew from {before} to {after}");
}

#[test]
fn two_hundred_scenes_leave_nothing_behind() {
    if !is_alone() {
        return;
    }
    let project = Project::new(true);
    let mut user = User::start(&project, [640.0, 400.0]);
    let visit = |user: &mut User, number: u32| {
        let mut rng = Rng::with_seed((number % KINDS_OF_VISIT).into());
        // A scene that was kept would add a megabyte on each side.
        let model = textured_room(UVec2::new(512, 500 + number % 10));
        let model = project.write(&format!("{number}/room.glb"), gltf::write(&model).unwrap());
        user.bench().open(vec![project.write(&format!("{number}/room.sconce"), CHEAP_SCENE)]);
        user.until("it is open", |user| user.bench().jobs.running().is_empty());
        assert!(user.bench().dialogs.is_empty(), "scene {number}");
        for _ in 0..3 {
            let command = random_command(&mut rng, user.session(), &model);
            user.bench().emit(command);
        }
        user.harness.step();
        user.bench().prepare(|_| Ok(())).unwrap();
    };
    let mut used_after = |numbers: std::ops::Range<u32>| {
        numbers.for_each(|number| visit(&mut user, number));
        user.bench().new_scene();
        user.settle();
        let gpu = &user.bench().display.gpu;
        [resident_pages(), gpu.memory_bytes(), gpu.image_slots_peak().into()]
    };
    // The first visit of each kind compiles the shaders that its edits need, which stay.
    let (before, after) = (used_after(0..KINDS_OF_VISIT), used_after(KINDS_OF_VISIT..KINDS_OF_VISIT + 200));
    for (at, what) in ["resident pages", "GPU bytes", "descriptor slots"].into_iter().enumerate() {
        assert_within_a_twentieth(what, before[at], after[at]);
    }
}

#[test]
fn five_hundred_shader_reloads_leave_nothing_behind() {
    if !is_alone() {
        return;
    }
    let project = Project::new(true);
    project.ok("shaders glsl");
    let (sender, reloads) = std::sync::mpsc::channel();
    let wake = std::sync::Arc::new(move || _ = sender.send(()));
    let options = RendererOptions { shader_dir: Some(project.path("glsl")), wake: Some(wake) };
    let (mut renderer, mut session) = (Renderer::new(gpu(), options).unwrap(), project.open("room.glb"));
    let mut request = sconce::output::request(&session, None, UVec2::splat(8));
    request.settings.make_plain();
    request.settings.shadows.enabled = false;
    renderer.draw_complete(session.scene_mut(), &request).unwrap();

    let mut reload = |number: u32| {
        let (red, green) = (number % 256, number / 256);
        let color = format!("vec4({red}, {green}, 0, 255) / 255.0");
        let text = format!(
            "void main() {{ if (inside(p.target.size, thread_pixel())) store(p.target, thread_pixel(), {color}); }}"
        );
        std::fs::rename(project.write("saving.tmp", text), a_shader(&project.path("glsl"))).unwrap();
        reloads.recv_timeout(std::time::Duration::from_secs(120)).unwrap();
        renderer.draw_complete(session.scene_mut(), &request).unwrap();
        assert_eq!(renderer.shader_errors(), []);
        let drawn = (renderer.read_picture().unwrap().texels[0] * 255.0).round().as_uvec4();
        assert_eq!((drawn.x, drawn.y), (red, green));
        [resident_pages(), renderer.gpu().memory_bytes()]
    };
    let used: Vec<_> = (0..520).map(&mut reload).collect();
    for (at, what) in ["resident pages", "GPU bytes"].into_iter().enumerate() {
        assert_within_a_twentieth(what, used[19][at], used[519][at]);
    }
    renderer.gpu().check_validation().unwrap();
}

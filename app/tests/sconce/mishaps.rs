//! A full disk and a panic harm nobody's work.

use egui::Key;

use crate::fixture::*;
use crate::scene_files::FORMAT_1;
use crate::user::{CTRL, User};

fn with_an_edit(project: &Project) -> User {
    project.write("a.sconce", FORMAT_1);
    let mut user = User::open(project, "a.sconce");
    user.click("Mute Key");
    user
}

#[test]
fn work_survives_a_panic() {
    let project = Project::new(true);
    let mut user = with_an_edit(&project);
    let document = user.session().document().clone();
    user.bench().jobs.mailbox().post(|_| panic!("on purpose"));
    // The editor is dropped as the panic unwinds, as it is in the program.
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(move || user.settle())).is_err());

    let mut user = User::start(&project, [1100.0, 640.0]);
    user.bench().offer_recovery();
    user.settle();
    user.click("Recover");
    assert_eq!(user.session().document(), &document);
}

#[test]
#[cfg(target_os = "linux")]
fn a_save_to_a_full_disk_says_so_and_the_work_stays_unsaved() {
    let project = Project::new(true);
    let mut user = with_an_edit(&project);
    std::os::unix::fs::symlink("/dev/full", project.path("full.sconce")).unwrap();
    user.command("save as");
    user.enter_path(&project, "full.sconce");
    user.click("Replace");
    assert!(user.sees("The scene was not saved") && user.sees("full.sconce: No space left"));
    user.click("OK");
    assert!(user.bench().is_modified() && project.read("a.sconce") == FORMAT_1);
    user.press(CTRL, Key::S);
    assert_eq!(project.open("a.sconce").document(), user.session().document());
}

#[test]
#[cfg(unix)]
fn a_write_that_stops_half_way_leaves_the_old_file() {
    let project = Project::new(true);
    project.write("out/lit.glb", "old");
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 2; exec \"$0\" export room.glb -o out/lit.glb"]);
    let output = limited.arg(project.program().get_program()).current_dir(project.path("")).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("cannot write out/lit.glb"), "{message}");
    assert_eq!(project.read("out/lit.glb"), "old");
    assert_eq!(std::fs::read_dir(project.path("out")).unwrap().count(), 1);
}

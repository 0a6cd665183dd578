//! The packages, and a first start on a machine that lacks something.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::desktop::Desktop;
use crate::fixture::*;

/// Runs a line of shell in the project's folder, and returns what it printed.
fn shell(project: &Project, line: &str) -> String {
    let mut shell = Command::new("bash");
    shell.args(["-euo", "pipefail", "-c", line]).current_dir(project.path(""));
    shell.env("CHECKOUT", Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap());
    let output = shell.env("BUILT", env!("CARGO_BIN_EXE_sconce")).output().unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_packages_hold_a_program_that_runs_elsewhere_and_opens_its_files() {
    let project = Project::new(false);
    let made = shell(&project, r#""$CHECKOUT/scripts/package" --binary "$BUILT" --out out"#);
    shell(&project, "mkdir local; tar -xf out/*.tar.gz -C local --strip-components=1");
    let options = "--size 96x64 --preset plain --set shadows.resolution=256";
    shell(&project, &format!("local/bin/sconce render {options} -o unpacked.png"));
    project.ok(&format!("render {options} -o built.png"));
    assert!(png(&project.path("unpacked.png")) == png(&project.path("built.png")));

    assert_eq!(shell(&project, "desktop-file-validate local/share/applications/sconce.desktop"), "");
    let entry = project.read("local/share/applications/sconce.desktop");
    let value = |key: &str| entry.lines().find_map(|line| line.strip_prefix(key)).unwrap();
    assert!(
        project.path(&format!("local/share/icons/hicolor/scalable/apps/{}.svg", value("Icon="))).exists()
    );
    shell(&project, &format!("local/bin/{} --help", value("Exec=")));
    let globs = shell(&project, "update-mime-database local/share/mime; cat {local,/usr}/share/mime/globs2");
    for extension in ["sconce", "gltf", "glb", "dds", "ktx2", "exr", "hdr"] {
        let names_it = |kind: &str| globs.contains(&format!(":{kind}:*.{extension}\n"));
        assert!(value("MimeType=").split(';').any(names_it), "{extension}");
    }
    let licences = project.read("local/share/doc/sconce/THIRD-PARTY.txt");
    for notice in ["\nwinit ", "SIL OPEN FONT LICENSE", "The Khronos Group", "Arseny Kapoulkine"] {
        assert!(licences.contains(notice), "{notice}");
    }

    // A system with no dpkg makes none.
    if let Some(deb) = made.lines().find(|path| path.ends_with(".deb")) {
        shell(&project, &format!("dpkg-deb -x '{deb}' root; cmp {{root/usr,local}}/bin/sconce"));
        let depends = shell(&project, &format!("dpkg-deb --field '{deb}' Depends"));
        assert!(depends.contains("libc6 (>= ") && depends.contains("libvulkan1"), "{depends}");
    }
}

#[test]
fn with_no_driver_every_way_in_says_what_to_install() {
    let project = Project::new(false);
    let desktop = Desktop::new(&project);
    let dialog = project.write("bin/kdialog", "#!/bin/sh\necho \"$@\" >shown\n");
    std::fs::set_permissions(dialog, PermissionsExt::from_mode(0o755)).unwrap();
    for arguments in ["render -o out.png", "room.glb", "--error-dialog room.glb"] {
        let mut program = desktop.program();
        program.args(arguments.split(' ')).env("PATH", project.path("bin"));
        let output = program.env("VK_DRIVER_FILES", project.path("none.json")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{arguments}: {message}");
        assert!(message.contains("no usable GPU") && message.contains("mesa-vulkan-drivers"), "{message}");
        assert_eq!(project.path("shown").exists(), arguments.contains("--error-dialog"));
    }
    assert!(project.read("shown").contains("mesa-vulkan-drivers"));

    let wrong = project.run("render -o out.png --device abacus");
    assert!(!String::from_utf8_lossy(&wrong.stderr).contains("Install"), "a driver is there");
}

#[test]
fn with_no_display_the_editor_says_why() {
    let project = Project::new(false);
    let message = |program: &mut Command| {
        let output = program.env_remove("DISPLAY").output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    let none = message(project.program().env_remove("WAYLAND_DISPLAY"));
    assert!(none.contains("DISPLAY is set") && none.contains("sconce render"), "{none}");
    let gone = message(project.program().env("WAYLAND_DISPLAY", project.path("gone")));
    assert!(gone.contains("wayland") && !gone.contains(".rs:"), "{gone}");
}

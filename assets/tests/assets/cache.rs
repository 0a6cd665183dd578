//! The folder that every cache is kept in.

use std::fs;
use std::io::{self, Read};

use sconce_assets::cache::Folder;

fn read(folder: &Folder, name: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    folder.open(name)?.0.read_to_end(&mut bytes).unwrap();
    Some(bytes)
}

fn write(folder: &Folder, name: &str, bytes: &[u8]) {
    folder.write(name, bytes.len() as u64, |file| file.write_all(bytes));
}

#[test]
fn a_second_program_never_sees_half_an_entry() {
    let root = tempfile::tempdir().unwrap();
    let [first, second] = [(); 2].map(|()| Folder::new(root.path().into(), 1 << 20));
    first.write("a", 4, |file| {
        file.write_all(b"11")?;
        file.flush()?;
        assert_eq!(read(&second, "a"), None);
        write(&second, "a", b"2222");
        second.trim();
        assert_eq!(read(&first, "a").unwrap(), b"2222");
        file.write_all(b"11")
    });
    assert_eq!(read(&second, "a").unwrap(), b"1111");
    assert_eq!(fs::read_dir(&root).unwrap().count(), 1);
}

#[test]
fn a_full_disk_keeps_the_old_entry_and_nothing_of_the_new() {
    let root = tempfile::tempdir().unwrap();
    let folder = Folder::new(root.path().into(), 1 << 20);
    write(&folder, "a", b"old");
    folder.write("a", 3, |file| {
        file.write_all(b"ne")?;
        file.flush()?;
        Err(io::ErrorKind::StorageFull.into())
    });
    assert_eq!(read(&folder, "a").unwrap(), b"old");
    assert_eq!(fs::read_dir(&root).unwrap().count(), 1);
}

#[test]
fn trimming_removes_what_a_killed_program_left_and_nothing_that_is_not_ours() {
    let root = tempfile::tempdir().unwrap();
    let folder = Folder::new(root.path().into(), 100);
    let names = ["notes.txt", "tools.sconce-cache/inner.sconce-cache", ".tmpXYZ.sconce-cache"];
    fs::create_dir(root.path().join("tools.sconce-cache")).unwrap();
    for name in names {
        fs::write(root.path().join(name), [0; 80]).unwrap();
        let file = fs::File::options().write(true).open(root.path().join(name)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    write(&folder, "huge", &[1; 101]);
    write(&folder, "a", &[1; 60]);
    folder.trim();
    assert_eq!(names.map(|name| root.path().join(name).exists()), [true, true, false]);
    assert_eq!(["a", "huge", "tools"].map(|name| read(&folder, name).is_some()), [true, false, false]);
}

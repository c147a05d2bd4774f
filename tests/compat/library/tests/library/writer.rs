//! Rendered files that are planned and written.

use std::fs;

use orc_compat_library::{for_openstack, read, write};
use orc_scaffold::output::{File, Owner};
use orc_scaffold::writer::{Access, Action, Folder, LOCK, Options, State};

use crate::{ACTUATOR, CRD, NETWORK, network};

#[test]
fn a_plan_writes_nothing_until_it_is_applied() {
    let (root, files) = (tempfile::tempdir().unwrap(), network().files);
    {
        let folder = Folder::open(root.path(), Access::Read, || {}).unwrap();
        let plan = folder.plan(&files, Options::default()).unwrap();
        assert!(plan.has_changes() && !plan.has_conflicts());
        let step = plan.steps().find(|step| step.path == CRD).unwrap();
        assert!(step.diff().unwrap().contains("+kind: CustomResourceDefinition"));
    }
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 0);

    let done = write(root.path(), &files, NETWORK).unwrap();
    assert!(done.contains(&(CRD.to_owned(), State::New, Action::Create)));
    for (path, file) in &files {
        assert_eq!(fs::read_to_string(root.path().join(path)).unwrap(), file.text, "{path}");
    }
    assert!(root.path().join(LOCK).is_file());
    assert_eq!(write(root.path(), &files, NETWORK).unwrap(), []);
    let folder = Folder::open(root.path(), Access::Read, || {}).unwrap();
    assert_eq!(folder.config().unwrap().unwrap().text, NETWORK);
}

#[test]
fn a_hand_edit_is_merged_with_a_new_render() {
    let (root, files) = (tempfile::tempdir().unwrap(), network().files);
    write(root.path(), &files, NETWORK).unwrap();
    let path = root.path().join(ACTUATOR);
    fs::write(&path, format!("{}\n// Ours.\n", files[ACTUATOR].text)).unwrap();

    let text = format!("{NETWORK}[kinds.Network.polling]\nready = \"47s\"\n");
    let files = for_openstack(&read(&text).unwrap()).unwrap().files;
    let done = write(root.path(), &files, &text).unwrap();
    assert!(done.contains(&(ACTUATOR.to_owned(), State::Stale, Action::Merge)), "{done:?}");
    let merged = fs::read_to_string(path).unwrap();
    assert!(merged.contains("from_secs(47)") && merged.ends_with("// Ours.\n"));
}

#[test]
fn a_file_of_our_own_comes_and_goes() {
    let (root, mut files) = (tempfile::tempdir().unwrap(), network().files);
    let owners = File { text: "network team\n".to_owned(), owner: Owner::Generator };
    files.insert("OWNERS".to_owned(), owners);
    write(root.path(), &files, NETWORK).unwrap();
    assert_eq!(fs::read_to_string(root.path().join("OWNERS")).unwrap(), "network team\n");

    files.remove("OWNERS");
    let done = write(root.path(), &files, NETWORK).unwrap();
    assert_eq!(done, [("OWNERS".to_owned(), State::Orphaned, Action::Remove)]);
    assert!(!root.path().join("OWNERS").exists());
}

#[test]
fn a_change_that_breaks_stored_objects_is_refused() {
    let (root, files) = (tempfile::tempdir().unwrap(), network().files);
    write(root.path(), &files, NETWORK).unwrap();

    let text = format!("{NETWORK}rename = \"frameSize\"\n");
    let renamed = for_openstack(&read(&text).unwrap()).unwrap().files;
    let refusal = write(root.path(), &renamed, &text).unwrap_err();
    assert!(refusal.to_string().contains("mtu"), "{refusal}");
    assert_eq!(fs::read_to_string(root.path().join(CRD)).unwrap(), files[CRD].text);
}

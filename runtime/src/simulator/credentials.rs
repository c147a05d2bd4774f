//! Writes the files of a Secret for the simulator.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::{fs, io};

use super::login::SECRET;

/// The URL at which a manager on this machine reaches `address`.
pub(super) fn url_of(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{address}")
}

/// Refuses a folder with anything but an earlier run's files. Another file would end up in the
/// Secret, and one of the same name may be someone's real credentials.
pub(super) fn write(folder: &Path, files: &BTreeMap<&str, String>) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let is_simulated =
        |name: &&str| fs::read_to_string(folder.join(name)).is_ok_and(|text| text.contains(SECRET));
    let is_ours = files.keys().any(is_simulated);
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name();
        let is_unedited = |text: &String| {
            let found = fs::read_to_string(folder.join(&name));
            found.is_ok_and(|found| without_urls(&found).eq(without_urls(text)))
        };
        let text = name.to_str().and_then(|name| files.get(name));
        if !is_ours || !text.is_some_and(is_unedited) {
            return Err(io::Error::other(format!(
                "it has {}, which is not as the simulator writes it. Name a new or empty folder",
                name.display()
            )));
        }
    }
    // One step each, so that whoever waits for a file never reads half of it.
    let partial = folder.join(".partial");
    files.iter().try_for_each(|(name, text)| {
        fs::write(&partial, text)?;
        fs::rename(&partial, folder.join(name))
    })
}

/// The lines that are the same at any address.
fn without_urls(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.contains("http://"))
}

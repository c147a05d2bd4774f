//! Writes a lock file as cargo would. With any other text, the first command would write it again.

use std::collections::BTreeMap;

use semver::Version;

/// `text` with its packages in order. Where the crate shares its name with a package that it depends
/// on, that one is named with its version.
pub fn tidy(text: &str) -> String {
    let mut packages: Vec<_> = text.trim().split("\n\n").collect();
    let version = |package| Version::parse(value(package, "version")?).ok();
    packages.sort_by_key(|package| (value(package, "name"), version(package)));

    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    packages.iter().for_each(|it| by_name.entry(value(it, "name")).or_default().push(*it));
    let qualified = |line: &str| {
        let namesakes = by_name.get(&Some(line.strip_prefix(" \"")?.strip_suffix("\",")?))?;
        let other =
            namesakes.iter().find(|it| namesakes.len() > 1 && value(it, "source").is_some())?;
        Some(format!(" \"{} {}\",", value(other, "name")?, value(other, "version")?))
    };
    let text = packages.join("\n\n");
    Vec::from_iter(text.lines().map(|line| qualified(line).unwrap_or_else(|| line.to_owned())))
        .join("\n")
}

fn value<'a>(package: &'a str, key: &str) -> Option<&'a str> {
    package
        .lines()
        .find_map(|line| line.strip_prefix(key)?.strip_prefix(" = \"")?.strip_suffix('"'))
}

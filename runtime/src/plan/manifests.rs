//! Reads the files of a plan.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::Value;

/// The most bytes that one file may have.
const LARGEST: u64 = 64 << 20;

/// One object of a file.
#[derive(Debug, Clone)]
pub(crate) struct Manifest {
    pub group: String,
    pub kind: String,
    pub name: String,
    pub object: Value,
}

impl Manifest {
    pub fn new(object: Value) -> Result<Self, String> {
        let text = |pointer: &str| {
            let found = object.pointer(pointer).and_then(Value::as_str);
            let missing = || format!("it needs a text in {}", pointer[1..].replace('/', "."));
            found.filter(|it| !it.is_empty()).ok_or_else(missing)
        };
        let group = text("/apiVersion")?.rsplit_once('/').unwrap_or_default().0;
        if group == "kustomize.config.k8s.io" {
            return Err("it is for kustomize. Pipe `kubectl kustomize` into `-f -`".to_owned());
        }
        Ok(Self {
            group: group.to_owned(),
            kind: text("/kind")?.to_owned(),
            name: text("/metadata/name")?.to_owned(),
            object,
        })
    }

    pub fn api_version(&self) -> &str {
        self.object["apiVersion"].as_str().unwrap_or_default()
    }

    pub fn namespace(&self) -> Option<&str> {
        let namespace = self.object["metadata"]["namespace"].as_str();
        namespace.filter(|it| !it.is_empty())
    }
}

/// The objects in `paths`: files, folders of them, and `-` for standard input. Those that name no
/// namespace are for `namespace`.
pub(crate) fn read(paths: &[PathBuf], namespace: &str) -> Result<Vec<Manifest>, String> {
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        let failed = |path: &Path, cause: String| format!("{}: {cause}", path.display());
        for file in files(path).map_err(|error| failed(path, error.to_string()))? {
            let manifests = text(&file).and_then(|text| parse(&text));
            for manifest in manifests.map_err(|cause| failed(&file, cause))? {
                let Manifest {
                    group, kind, name, ..
                } = &manifest;
                let namespace = manifest.namespace().unwrap_or(namespace);
                if !seen.insert([group, kind, name, namespace].map(str::to_owned)) {
                    return Err(failed(&file, format!("{kind}/{name} is there twice")));
                }
                all.push(manifest);
            }
        }
    }
    match all.is_empty() {
        true => Err("there are no objects in the files".to_owned()),
        false => Ok(all),
    }
}

fn files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut files = entries.collect::<io::Result<Vec<_>>>()?;
    files.retain(|it| {
        it.extension()
            .is_some_and(|it| ["yaml", "yml", "json"].iter().any(|known| it == *known))
    });
    files.sort();
    Ok(files)
}

fn text(path: &Path) -> Result<String, String> {
    let source: io::Result<Box<dyn Read>> = match path.to_str() {
        Some("-") => Ok(Box::new(io::stdin())),
        _ => fs::File::open(path).map(|file| Box::new(file) as _),
    };
    let text = source.and_then(|it| io::read_to_string(it.take(LARGEST + 1)));
    match text.map_err(|error| error.to_string())? {
        text if text.len() as u64 > LARGEST => {
            Err(format!("it has more than {} MiB", LARGEST >> 20))
        }
        text => Ok(text),
    }
}

fn parse(text: &str) -> Result<Vec<Manifest>, String> {
    // The file's size is the limit on its objects. A snippet could show a line of a Secret.
    let options = serde_saphyr::options! {
        budget: None,
        with_snippet: false,
        legacy_octal_numbers: true,
    };
    let documents: Vec<Value> = serde_saphyr::from_str_multiple_with_options(text, options)
        .map_err(|error| error.to_string())?;
    let objects = documents.into_iter().flat_map(|mut document| {
        let is_list = document["kind"]
            .as_str()
            .is_some_and(|it| it.ends_with("List"));
        match document.get_mut("items").filter(|_| is_list) {
            Some(Value::Array(items)) => std::mem::take(items),
            _ => vec![document],
        }
    });
    let objects = objects.filter(|it| !it.is_null());
    let checked = |(number, object): (usize, Value)| {
        Manifest::new(object).map_err(|cause| format!("object {number}: {cause}"))
    };
    (1..).zip(objects).map(checked).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const NETWORK: &str = "apiVersion: a.example/v1\nkind: Network\nmetadata:\n  name: one\n";

    fn names(text: &str) -> Result<Vec<String>, String> {
        let name = |it: Manifest| format!("{} {}/{}", it.group, it.kind, it.name);
        Ok(parse(text)?.into_iter().map(name).collect())
    }

    #[test]
    fn a_file_may_be_saved_in_any_of_the_usual_ways() {
        let json =
            r#"{"apiVersion": "a.example/v1", "kind": "Network", "metadata": {"name": "one"}}"#;
        for text in [
            NETWORK.to_owned(),
            format!("\u{feff}{}", NETWORK.replace('\n', "\r\n")),
            format!("---\n# Nothing\n---\n{NETWORK}  namespace: ours\n---\n"),
            format!(r#"{{"apiVersion": "v1", "kind": "List", "items": [{json}]}}"#),
        ] {
            assert_eq!(names(&text).unwrap(), ["a.example Network/one"], "{text}");
        }
    }

    #[test]
    fn many_objects_are_no_mistake() {
        assert_eq!(
            names(&format!("---\n{NETWORK}").repeat(30_000))
                .unwrap()
                .len(),
            30_000
        );
    }

    #[test]
    fn a_mistake_is_named_without_quoting_the_file() {
        for (text, expected) in [
            (
                "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization".to_owned(),
                "kubectl kustomize",
            ),
            (
                format!("{NETWORK}---\nkind: Secret\n"),
                "object 2: it needs a text in apiVersion",
            ),
            ("just text".to_owned(), "object 1"),
            (format!("{NETWORK}password: hush\n\tother: x\n"), "line"),
        ] {
            let error = names(&text).unwrap_err();
            assert!(
                error.contains(expected) && !error.contains("hush"),
                "{error}"
            );
        }
    }
}
